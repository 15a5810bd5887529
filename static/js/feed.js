// Saves and dismisses in place, so that the list stays still.

const form = document.getElementById("act");
let isFallingBack = false;

form.addEventListener("submit", async (event) => {
  if (isFallingBack) return;
  event.preventDefault();
  const button = event.submitter;
  const find = button.closest(".result");
  if (find.ariaBusy) return;
  find.ariaBusy = "true";
  const request = { method: "POST", body: new FormData(form), headers: { Accept: "text/plain" } };
  const response = await fetch(button.formAction, request).catch(() => null);
  find.ariaBusy = null;
  if (!response?.ok || response.redirected) {
    isFallingBack = true; // As a whole page, the server's refusal explains itself.
    form.requestSubmit(button);
    isFallingBack = false;
    return;
  }
  const output = find.querySelector("output");
  if ("settles" in button.dataset) {
    output.textContent = await response.text();
    output.focus();
    find.classList.add("is-settled");
  } else {
    button.textContent = "Scouts are out";
  }
});
