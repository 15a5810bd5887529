/** Runs inside the page, so it can use nothing from outside itself. */
export function capturePage() {
  const MAX_LENGTH = 1_000_000;
  const ENTERED = `input, textarea, select, output, [contenteditable]:not([contenteditable=false]),
    [role=textbox], [role=searchbox], [role=combobox], [role=spinbutton]`;
  const UNREAD = "script, style, link, template, noscript, iframe, svg, img, [hidden]";
  // These help to tell the main text from the rest. Others may mirror what was typed.
  const KEPT_ATTRIBUTES = ["class", "id", "role", "lang"];

  const page = {
    url: location.href,
    title: document.title,
    asksForPassword: [...document.querySelectorAll("[type=password]")].some((field) => field.offsetParent),
  };
  // The server fetches anything else, such as a PDF, for itself.
  if (!/html|^text\/plain/.test(document.contentType) || document.designMode === "on") return page;

  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  for (const element of copy.querySelectorAll(`${ENTERED}, ${UNREAD}, meta`)) element.remove();
  for (const element of [copy, ...copy.querySelectorAll("*")]) {
    const isLink = element.hasAttribute("href");
    for (const name of element.getAttributeNames()) {
      if (!KEPT_ATTRIBUTES.includes(name)) element.removeAttribute(name);
    }
    if (isLink) element.setAttribute("href", "#");
  }
  return { ...page, html: copy.outerHTML.slice(0, MAX_LENGTH).toWellFormed() };
}
