// Pages wait in the browser's storage until the server has them, through restarts of either.

import { call, Refusal, refreshMember } from "./api.js";
import { isExcluded, loadSettings, saveSettings } from "./settings.js";

const MAX_WAITING = 1000;

const storage = chrome.storage.local;

export const waiting = async () => (await storage.get({ queue: [] })).queue;

const changeQueue = (change) => navigator.locks.request("queue", async () => change(await waiting()));

/** Returns the key that the visit waits under. */
export function enqueue(visit) {
  return changeQueue(async (queue) => {
    if (queue.length >= MAX_WAITING) {
      throw new Error(`${MAX_WAITING} pages are waiting for Kith, so no more can be kept.`);
    }
    const key = `visit ${crypto.randomUUID()}`;
    await storage.set({ [key]: visit, queue: [...queue, key] });
    return key;
  });
}

export function discard(keys) {
  return changeQueue(async (queue) => {
    await storage.set({ queue: queue.filter((key) => !keys.includes(key)) });
    await storage.remove(keys);
  });
}

/** Sends what waits, oldest first, until the server fails. Returns why any were refused, by key. */
export function flush() {
  return navigator.locks.request("sending", async () => {
    const refusals = new Map();
    const keys = await waiting();
    if (!keys.length || !(await loadSettings()).token) return refusals;
    try {
      await refreshMember();
      for (const key of keys) {
        await send(key).catch((error) => {
          if (!(error instanceof Refusal)) throw error;
          refusals.set(key, error.message);
        });
        await discard([key]);
      }
      await saveSettings({ problem: "" });
    } catch (error) {
      await saveSettings({ problem: error.message });
    }
    return refusals;
  });
}

async function send(key) {
  const { [key]: visit } = await storage.get(key);
  // The member may have excluded its site while it waited.
  if (!visit || isExcluded(visit, await loadSettings())) throw new Refusal("You excluded this page.");
  // Asking first keeps the text of mail and banking pages from ever leaving the browser.
  await call("/visits/check", { url: visit.url, title: visit.title });
  const { skipped } = await call("/visits", [visit]);
  if (skipped.length) throw new Refusal(skipped[0].reason);
}
