import { loadSettings, saveSettings } from "./settings.js";
// The portal writes this file into the download. It holds the server's address and nothing else.
import { SERVER } from "./server.js";

export const CONNECT_PAGE = `${SERVER}/history/extension/`;

const TIMEOUT = 20_000;

/** The server will never take this request, so there is no point in sending it again. */
export class Refusal extends Error {}

export async function call(path, body, token) {
  token ??= (await loadSettings()).token;
  const response = await fetch(`${SERVER}/api/v1${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(() => {
    throw new Error("Kith cannot be reached.");
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401) {
    await saveSettings({ token: null });
    throw new Error("Kith no longer accepts this browser. Connect it again.");
  }
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `Kith answered with error ${response.status}.`;
  throw [400, 413, 422].includes(response.status) ? new Refusal(message) : new Error(message);
}

/** Fetches the member's communities and always-private lists again. */
export async function refreshMember() {
  await saveSettings({ me: await call("/me") });
}
