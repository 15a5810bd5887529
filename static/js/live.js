// Keeps each [data-live] element filled with what the server renders for it.

const FINAL_CLOSE_CODES = [4400, 4403];
const regions = new Map(
  [...document.querySelectorAll("[data-live]")].map((element) => [element.dataset.live, element]),
);
const held = new Map();
let socket;
let failures = 0;

function connect() {
  const url = new URL("/ws/", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onopen = () => {
    for (const [watch, { dataset }] of regions) {
      socket.send(JSON.stringify({ watch, key: dataset.key, since: dataset.since }));
    }
  };
  socket.onmessage = ({ data }) => {
    const { watch, html, ready } = JSON.parse(data);
    const region = regions.get(watch);
    if (html !== undefined) fill(region, html);
    if (ready) {
      failures = 0;
      delete region.dataset.since; // After a break, ask for the whole state.
      region.dataset.connected = "";
    }
  };
  socket.onclose = ({ code }) => {
    for (const region of regions.values()) delete region.dataset.connected;
    if (FINAL_CLOSE_CODES.includes(code)) return;
    // At random, so that a restart does not bring every page back at once.
    setTimeout(connect, Math.min(30_000, 500 * 2 ** failures++) * (0.5 + Math.random()));
  };
}

function fill(region, html) {
  if (region.querySelector(":is(input, select, textarea):focus")) {
    held.set(region, html); // Never under someone's typing.
    return;
  }
  held.delete(region);
  const opened = [...region.querySelectorAll("details[id][open]")].map((details) => details.id);
  region.innerHTML = html;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  // The server renders a region with no request, so its forms borrow the page's token.
  const token = document.querySelector(".masthead [name=csrfmiddlewaretoken]");
  for (const form of region.querySelectorAll("form[method=post]")) form.append(token.cloneNode());
}

// On the click rather than the blur, or the button being pressed would vanish first.
addEventListener("click", () => setTimeout(() => held.forEach((html, region) => fill(region, html))));

// An open socket would keep the page out of the back-forward cache.
addEventListener("pagehide", () => {
  socket.onclose = null;
  socket.close();
});
addEventListener("pageshow", ({ persisted }) => persisted && connect());
connect();
