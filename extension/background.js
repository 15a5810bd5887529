// The browser stops this script when it is idle, so all that must last is in storage.

import { call, CONNECT_PAGE } from "./api.js";
import { discard, flush, waiting } from "./queue.js";
import { saveIfWanted, saveNow } from "./saving.js";
import { SERVER } from "./server.js";
import { loadSettings, saveSettings } from "./settings.js";
import * as tabs from "./tabs.js";

// A page counts as read once it has been in front for this long.
const READING_TIME = 2000;

let readingTimer;

function watchFrontTab() {
  clearTimeout(readingTimer);
  readingTimer = setTimeout(async () => {
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    if (tab) await saveIfWanted(tab).catch(({ message }) => saveSettings({ problem: message }));
  }, READING_TIME);
}

async function start() {
  await tabs.takeStock();
  if (!(await chrome.alarms.get("flush"))) await chrome.alarms.create("flush", { periodInMinutes: 1 });
  await showState();
}

async function connect(token) {
  const me = await call("/me", undefined, token);
  // What one member read must not arrive in another's history.
  if ((await loadSettings()).me?.name !== me.name) await discard(await waiting());
  await saveSettings({ token, me, problem: "" });
  flush();
}

async function showState() {
  const { token, isPaused, mode } = await loadSettings();
  const count = (await waiting()).length;
  const text = !token ? "!" : isPaused && mode !== "click" ? "off" : count ? String(count) : "";
  await chrome.action.setBadgeText({ text });
}

const inTopFrame = (listener) => (details) => details.frameId === 0 && listener(details);

start(); // No event tells of being switched on again.
chrome.runtime.onStartup.addListener(start);
chrome.runtime.onInstalled.addListener(async () => {
  if (!(await loadSettings()).token) await chrome.tabs.create({ url: CONNECT_PAGE });
});
chrome.alarms.onAlarm.addListener(flush);
chrome.storage.local.onChanged.addListener(showState);

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  if (message.isPrivate) tabs.markPrivate(sender.tab.id);
  if (message.privateLink) tabs.notePrivateLink(message.privateLink);
  // A match pattern ignores the port, and another program may be serving on the same host.
  if (!sender.url.startsWith(`${SERVER}/`)) return false;
  if (message.isPrivate === false) tabs.markFreshStart(sender.tab.id);
  if (message.openOptions) chrome.runtime.openOptionsPage();
  if (!message.token) return false;
  connect(message.token).then(() => reply({}), (error) => reply({ error: error.message }));
  return true;
});

chrome.commands.onCommand.addListener(async (_, tab) => {
  const text = await saveNow(tab).then(() => "✓", () => "✕");
  await chrome.action.setBadgeText({ tabId: tab.id, text });
});

chrome.tabs.onCreated.addListener(({ id, openerTabId }) => openerTabId && tabs.noteOpener(id, openerTabId));
chrome.tabs.onReplaced.addListener(tabs.inherit);
chrome.tabs.onRemoved.addListener(tabs.forgetTab);
chrome.tabs.onActivated.addListener(watchFrontTab);
chrome.windows.onFocusChanged.addListener(watchFrontTab);

const navigation = chrome.webNavigation;
navigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) => tabs.inherit(tabId, sourceTabId));
navigation.onBeforeNavigate.addListener(inTopFrame(tabs.noteDestination));
navigation.onCommitted.addListener(inTopFrame(tabs.noteArrival));
for (const event of ["onDOMContentLoaded", "onHistoryStateUpdated", "onReferenceFragmentUpdated"]) {
  navigation[event].addListener(inTopFrame(watchFrontTab));
}
