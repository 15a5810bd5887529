// Runs on Kith's own pages, as they begin to load.

const tell = (message) => chrome.runtime.sendMessage(message);

const isPrivate = document.documentElement.hasAttribute("data-private");
tell({ isPrivate });

if (isPrivate) {
  for (const type of ["contextmenu", "dragstart", "click", "auxclick"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.("a[href]");
      if (link && link.origin !== location.origin) tell({ privateLink: link.href });
    });
  }
}

addEventListener("DOMContentLoaded", async () => {
  const panel = document.getElementById("extension");
  if (!panel) return;
  const show = (state) => {
    for (const part of panel.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== state;
  };
  panel.querySelector("[data-options]").addEventListener("click", () => tell({ openOptions: true }));
  if (panel.dataset.token) {
    const reply = await tell({ token: panel.dataset.token });
    show(reply && !reply.error ? "connected" : "failed");
  } else {
    const { token, me } = await chrome.storage.local.get(["token", "me"]);
    show(token && me.name === panel.dataset.member ? "connected" : "installed");
  }
});
