// Where each tab came from. What is opened from a private search is never sent, so a tab that
// showed one stays private until it closes, and so does every tab that is opened from it.

export const PRIVATE = "private";
export const ORDINARY = "ordinary";
// Restored, or open before the extension was: it may have been private, so only a click saves it.
export const UNKNOWN = "unknown";

const FRESH_STARTS = ["typed", "generated", "keyword", "auto_bookmark"];

// In memory only, and gone when the browser closes.
const storage = chrome.storage.session;

// The lock makes events take effect in the order in which they happened.
function update(tabId, change) {
  return navigator.locks.request("tabs", async () => {
    const tab = await read(tabId);
    const changed = { ...tab, ...(await change(tab)) };
    await storage.set({ [`tab ${tabId}`]: changed });
    return changed;
  });
}

const read = async (tabId) => (await storage.get(`tab ${tabId}`))[`tab ${tabId}`] ?? {};
const afresh = ({ kind }) => (kind === UNKNOWN ? { kind: ORDINARY, wasUnknown: true } : {});
const privateLinks = async () => (await storage.get({ privateLinks: [] })).privateLinks;

export const describeTab = (tabId) => navigator.locks.request("tabs", () => read(tabId));
export const markPrivate = (tabId) => update(tabId, () => ({ kind: PRIVATE }));
export const markFreshStart = (tabId) => update(tabId, afresh);
export const noteOpener = (tabId, openerId) => update(tabId, () => ({ openerId }));
export const markSaved = (tabId, url) => update(tabId, () => ({ saved: url }));
export const forgetTab = (tabId) => navigator.locks.request("tabs", () => storage.remove(`tab ${tabId}`));

/** When the browser or the extension starts, nothing is known of the tabs that are there. */
export function takeStock() {
  return navigator.locks.request("tabs", async () => {
    if ((await storage.get("hasStarted")).hasStarted) return;
    const unknown = (await chrome.tabs.query({})).map(({ id }) => [`tab ${id}`, { kind: UNKNOWN }]);
    await storage.set({ hasStarted: true, ...Object.fromEntries(unknown) });
  });
}

export function inherit(tabId, openerId) {
  return update(tabId, async ({ kind }) => ({
    kind: kind === PRIVATE ? kind : (await read(openerId)).kind ?? UNKNOWN,
  }));
}

/** A private result that is copied or dragged may turn up in any tab. */
export function notePrivateLink(url) {
  return navigator.locks.request("tabs", async () =>
    storage.set({ privateLinks: [...new Set(await privateLinks()).add(url)] }),
  );
}

export function noteDestination({ tabId, url }) {
  return update(tabId, async () => ((await privateLinks()).includes(url) ? { kind: PRIVATE } : {}));
}

export function noteArrival({ tabId, transitionType, transitionQualifiers }) {
  const isReturn = transitionType === "reload" || transitionQualifiers.includes("forward_back");
  return update(tabId, async ({ kind, wasUnknown, openerId }) => {
    if (kind === PRIVATE) return {};
    // An empty new tab names an opener too, but only a link or a duplicate takes after it.
    const takesAfterOpener = !kind && openerId && (isReturn || transitionType === "link");
    if (takesAfterOpener && (await read(openerId)).kind === PRIVATE) return { kind: PRIVATE };
    // Going back can reach the pages that a restored tab came with.
    if (isReturn && (!kind || wasUnknown)) return { kind: UNKNOWN };
    if (kind === UNKNOWN && !isReturn && FRESH_STARTS.includes(transitionType)) return afresh({ kind });
    return { kind: kind ?? ORDINARY };
  });
}
