import { CONNECT_PAGE } from "./api.js";
import { SERVER } from "./server.js";
import { EVERY_SITE, loadSettings, patternFor, saveSettings, siteOf } from "./settings.js";

const $ = (id) => document.getElementById(id);
const form = $("settings").elements;

function sitesIn(field) {
  const sites = (field.value.match(/[^\s,]+/g) ?? []).map((text) => {
    const url = text.includes("://") ? text : `https://${text.replace(/^[*.]+/, "")}`;
    const site = URL.canParse(url) ? siteOf(url) : "";
    if (!/^([\w.-]+|\[[\da-f:]+\])$/.test(site)) throw new Error(`“${text}” is not a site.`);
    return site;
  });
  return [...new Set(sites)];
}

async function save() {
  const mode = form.mode.value;
  const [listedSites, neverSites] = [form.listedSites, form.neverSites].map(sitesIn);
  const origins = { click: [], listed: listedSites.map(patternFor), everything: [EVERY_SITE] }[mode];
  // Nothing may be awaited before this, or Firefox forgets that the member pressed a button.
  if (origins.length && !(await chrome.permissions.request({ origins }))) {
    throw new Error("Nothing was changed: Kith needs your permission to read those sites.");
  }
  await saveSettings({ mode, listedSites, neverSites });
  return "Saved.";
}

$("settings").addEventListener("submit", async (event) => {
  event.preventDefault();
  $("status").textContent = await save().catch((error) => error.message);
});
$("settings").addEventListener("input", () => ($("status").textContent = ""));

const { token, me, mode, listedSites, neverSites } = await loadSettings();
$("who").textContent = token ? `Connected to ${SERVER} as ${me.name}.` : `Not connected to ${SERVER}.`;
Object.assign($("connect"), { href: CONNECT_PAGE, hidden: Boolean(token) });
form.mode.value = mode;
form.listedSites.value = listedSites.join("\n");
form.neverSites.value = neverSites.join("\n");
