// Suggestions under the search box, as an ARIA combobox.

const PRIVATE_MARK = /(?<![^\s\u200b-\u200f])[!！][pｐ](?![^\s\u200b-\u200f])/i;
const form = document.querySelector(".searchbox");
const input = form.elements.q;
const list = form.querySelector(".suggestions");
let request;
let typed = "";

function show(suggestions) {
  list.replaceChildren(
    ...suggestions.map((text, index) =>
      Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option", dir: "auto", textContent: text }),
    ),
  );
  list.hidden = !suggestions.length;
  input.ariaExpanded = !list.hidden;
  input.removeAttribute("aria-activedescendant");
}

function close() {
  request?.abort();
  show([]);
}

function move(by) {
  const options = [...list.children];
  const current = options.findIndex((option) => option.ariaSelected === "true");
  // One place beyond the list stands for what was typed.
  const chosen = options[(current + 1 + by + options.length + 1) % (options.length + 1) - 1];
  for (const option of options) option.ariaSelected = option === chosen;
  input.value = chosen?.textContent ?? typed;
  input.setAttribute("aria-activedescendant", chosen?.id ?? "");
}

input.addEventListener("input", async () => {
  typed = input.value;
  form.classList.toggle("is-private", PRIVATE_MARK.test(typed));
  if (form.elements.private.checked || PRIVATE_MARK.test(typed) || !typed.trim()) return close();
  request?.abort();
  request = new AbortController();
  try {
    const reply = await fetch(`/suggest?${new URLSearchParams({ q: typed })}`, { signal: request.signal });
    show((await reply.json())[1]);
  } catch {
    // Overtaken by the next key, or offline: searching works without suggestions.
  }
});

input.addEventListener("keydown", (event) => {
  const action = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: close }[event.key];
  if (!action || list.hidden || event.isComposing) return;
  event.preventDefault();
  action();
});

input.addEventListener("blur", close);
list.addEventListener("mousedown", (event) => {
  event.preventDefault(); // Or the blur would close the list first.
  if (event.target.role !== "option") return;
  input.value = event.target.textContent;
  form.requestSubmit();
});
