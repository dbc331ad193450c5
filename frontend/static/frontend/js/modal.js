// A panel over the page. Safari and Firefox had no dialog element before 2022.

let open = null;
let opener;

export const modalIsOpen = () => Boolean(open);

/** It closes on any of its buttons, on Escape and on a click beside it. */
export function openModal(modal) {
  [open, opener] = [modal, document.activeElement];
  modal.hidden = false;
  modal.querySelector("button").focus({ preventScroll: true });
  modal.firstElementChild.scrollTop = 0;
}

function close() {
  open.hidden = true;
  open = null;
  opener.focus({ preventScroll: true });
}

function keepFocusInside(event) {
  const stops = [...open.querySelectorAll("[tabindex], button")];
  const next = stops.indexOf(document.activeElement) + (event.shiftKey ? -1 : 1);
  stops[(next + stops.length) % stops.length].focus();
  event.preventDefault();
}

addEventListener("click", ({ target }) => open?.contains(target) && target.matches(".modal, button") && close());
addEventListener("keydown", (event) => {
  if (open && event.key === "Escape") close();
  if (open && event.key === "Tab") keepFocusInside(event);
});
