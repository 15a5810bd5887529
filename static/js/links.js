// A result's link goes through Kith, which records the open. It shows and copies as its
// real address, and turns back into Kith's only for the moment of a click.

const resultLink = (event) => event.target.closest?.("a[data-url]");

function reveal(link) {
  link.dataset.open ??= link.href;
  link.href = link.dataset.url;
}

for (const type of ["pointerover", "focusin", "contextmenu"]) {
  addEventListener(type, (event) => {
    const link = resultLink(event);
    if (link) reveal(link);
  });
}

for (const type of ["click", "auxclick"]) {
  addEventListener(type, (event) => {
    const link = resultLink(event);
    if (!link?.dataset.open || event.button > 1) return;
    link.href = link.dataset.open;
    setTimeout(() => reveal(link));
  });
}

// Fields that hold something to copy, such as an invitation
addEventListener("focusin", ({ target }) => target.matches?.("input[readonly]") && target.select());
