const openMenus = () => document.querySelectorAll("details.menu[open]");

function step(by) {
  const links = [...document.querySelectorAll(".result h3 a")].filter((link) => link.checkVisibility());
  const current = links.indexOf(document.activeElement);
  links[current < 0 ? 0 : current + by]?.focus();
}

const KEYS = {
  "/": () => document.querySelector(".searchbox [name=q]")?.select(),
  j: () => step(1),
  k: () => step(-1),
  "?": () => document.getElementById("keys").showModal(),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const isTyping = event.target.matches?.("input, select, textarea");
  if (event.key === "Escape") {
    for (const menu of openMenus()) menu.open = false;
    if (isTyping) {
      event.preventDefault(); // A search field would empty itself.
      event.target.blur();
    }
  } else if (!isTyping && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target);
});
