import { call, CONNECT_PAGE, refreshMember } from "./api.js";
import { flush, waiting } from "./queue.js";
import { objection, saveNow } from "./saving.js";
import { isOn, loadSettings, patternFor, saveSettings, siteOf } from "./settings.js";

const NAMING = { named: "with my name", anonymous: "without my name" };

const $ = (id) => document.getElementById(id);
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const form = $("share").elements;
let settings;

function say(text, { isWarning = false } = {}) {
  Object.assign($("status"), { textContent: text, hidden: !text });
  $("status").classList.toggle("warning", isWarning);
}

function on(id, type, action) {
  $(id).addEventListener(type, async (event) => {
    event.preventDefault();
    await action().then(say, (error) => say(error.message, { isWarning: true }));
  });
}

async function render() {
  settings = await loadSettings();
  const { token, me, mode, isPaused, listedSites, problem } = settings;
  const reason = await objection(tab);
  const count = (await waiting()).length;
  if (reason) say(reason);
  $("connect").hidden = Boolean(token);
  $("page").hidden = Boolean(reason) || !token;
  $("pause").hidden = !token || mode === "click";
  $("pause").textContent = isPaused ? "Resume saving" : "Pause saving";
  $("queue").hidden = !count || !problem;
  $("queue").textContent = `${problem} ${count === 1 ? "1 page is" : `${count} pages are`} waiting.`;
  if (reason) return;

  $("always").hidden = mode === "everything" || (mode === "listed" && isOn(tab.url, listedSites));
  const communities = me.communities.filter(({ sharing }) => sharing in NAMING);
  const chosen = form.community.value;
  $("sharing").hidden = !communities.length;
  form.community.replaceChildren(
    ...communities.map(
      ({ slug, name, sharing }) => new Option(`${name}, ${NAMING[sharing]}`, slug, false, slug === chosen),
    ),
  );
}

on("save", "click", () => saveNow(tab));

on("share", "submit", async () => {
  const reason = await objection(tab);
  if (reason) throw new Error(reason);
  await call("/shares", { url: tab.url, ...Object.fromEntries(new FormData($("share"))) });
  $("sharing").open = false;
  return "Shared.";
});

on("always", "click", async () => {
  const site = siteOf(tab.url);
  // The browser's question may close this popup, so the choice is stored without waiting for it.
  saveSettings({ mode: "listed", listedSites: [...new Set(settings.listedSites).add(site)] });
  if (await chrome.permissions.request({ origins: [patternFor(site)] })) {
    return `What you read on ${site} will be saved.`;
  }
  await saveSettings({ mode: settings.mode, listedSites: settings.listedSites.filter((s) => s !== site) });
  throw new Error(`Kith needs your permission to read ${site}.`);
});

on("never", "click", async () => {
  await saveSettings({ neverSites: [...settings.neverSites, siteOf(tab.url)] });
  return "You told Kith never to keep this page.";
});

on("pause", "click", async () => {
  await saveSettings({ isPaused: !settings.isPaused });
  return "";
});

$("connect").href = CONNECT_PAGE;
$("address").textContent = tab.url;
form.title.value = tab.title?.slice(0, form.title.maxLength) ?? "";
chrome.storage.local.onChanged.addListener(render);
await render();
if (settings.token) {
  await flush();
  await refreshMember().catch(() => {}); // While the server is away, the last lists still apply.
}
