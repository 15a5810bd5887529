// What the member chose, and which pages that allows.

const DEFAULTS = {
  token: null,
  me: null, // The server's reply to /me
  mode: "click", // "click", "listed" or "everything"
  isPaused: false,
  listedSites: [],
  neverSites: [],
  problem: "", // Why the last page did not arrive
};

export const EVERY_SITE = "*://*/*";

export const loadSettings = () => chrome.storage.local.get(DEFAULTS);
export const saveSettings = (changes) => chrome.storage.local.set(changes);

export const siteOf = (url) => new URL(url).hostname.replace(/^www\.|\.$/g, "");

/** The match pattern for a site and everything beneath it. */
export const patternFor = (site) => (/^[\d.]+$|^\[/.test(site) ? `*://${site}/*` : `*://*.${site}/*`);

export function isOn(url, sites) {
  const site = siteOf(url);
  return sites.some((other) => site === other || site.endsWith(`.${other}`));
}

export function isExcluded({ url, title = "" }, { neverSites, me }) {
  const text = fold(`${title} ${url}`);
  // The server has the last word: it also knows a word's other forms.
  const isPrivate = (phrase) =>
    /^[ -~]*$/.test(phrase) ? text.includes(fold(phrase)) : text.includes(fold(phrase).trim());
  return isOn(url, [...neverSites, ...me.private_sites]) || me.private_words.some(isPrivate);
}

export function savesByItself(url, { mode, isPaused, listedSites }) {
  return !isPaused && (mode === "everything" || (mode === "listed" && isOn(url, listedSites)));
}

function fold(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return ` ${plain.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
}
