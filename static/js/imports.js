// Refuses a file that is too large before any of it is sent, and shows that one is on its way.

const form = document.querySelector("form.upload");
const status = form.querySelector("[role=status]");
const { maxBytes, tooLarge } = form.elements.file.dataset;

form.elements.file.addEventListener("change", ({ target }) => {
  target.setCustomValidity(target.files[0]?.size > Number(maxBytes) ? tooLarge : "");
  if (target.files.length) target.reportValidity();
});
form.addEventListener("submit", () => (status.textContent = "Sending the file. Keep this page open."));
addEventListener("pageshow", () => (status.textContent = ""));
