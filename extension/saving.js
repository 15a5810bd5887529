// Every page that is sent passes through here.

import { capturePage } from "./capture.js";
import { enqueue, flush, waiting } from "./queue.js";
import { SERVER } from "./server.js";
import { isExcluded, loadSettings, savesByItself } from "./settings.js";
import { describeTab, markSaved, ORDINARY, PRIVATE } from "./tabs.js";

/** Why this tab may be neither saved nor shared, or "" if it may. */
export async function objection({ id, url = "", title, incognito }) {
  const settings = await loadSettings();
  if (!settings.me) return "Connect this browser to Kith first.";
  if (incognito || (await describeTab(id)).kind === PRIVATE) {
    return "This tab comes from a private search, so nothing in it is sent.";
  }
  if (!/^https?:/.test(url) || new URL(url).origin === SERVER) return "There is no page to save here.";
  return isExcluded({ url, title }, settings) ? "You told Kith never to keep this page." : "";
}

/** Saves the page because the member asked. Says what became of it, or throws why not. */
export async function saveNow(tab) {
  const reason = await objection(tab);
  if (reason) throw new Error(reason);
  // Browsers keep extensions out of some pages, such as their PDF viewers.
  const page = await capture(tab).catch(() => ({ url: tab.url, title: tab.title }));
  const key = await keep(tab, page);
  const refusal = (await flush()).get(key);
  if (refusal) throw new Error(refusal);
  return (await waiting()).includes(key) ? "It will be sent when Kith is back." : "Saved to your history.";
}

/** Saves the page that the member has been looking at, if their mode says to. */
export async function saveIfWanted(tab) {
  const settings = await loadSettings();
  const isWanted = (url) => savesByItself(url, settings);
  if ((await objection(tab)) || !isWanted(tab.url)) return;
  const { kind, saved } = await describeTab(tab.id);
  if (kind !== ORDINARY || saved === withoutAnchor(tab.url)) return;
  const page = await capture(tab).catch(() => null); // Closed, or an error page
  if (page?.url !== tab.url || page.asksForPassword) return;
  await keep(tab, page);
  await flush();
}

async function capture(tab) {
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: capturePage });
  return result;
}

async function keep(tab, { url, title, html }) {
  // The tab may have moved on since it was judged.
  const reason = await objection({ ...tab, url, title });
  if (reason) throw new Error(reason);
  const key = await enqueue({ url, title: title.toWellFormed(), html, at: new Date().toISOString() });
  await markSaved(tab.id, withoutAnchor(url));
  return key;
}

const withoutAnchor = (url) => url.replace(/#(?![/!]).*/, "");
