// Tells the participant what the server would not save.

import { outbox } from "./outbox.js";

const notice = document.getElementById("refused");
const counts = { answer: 0, change: 0 };
let reloading = false;

function show(text) {
  if (text) Object.assign(notice, { textContent: text, hidden: false });
}

/** Load the page afresh, keeping a refusal in view. */
export function reload() {
  // Asking again would start a slow load over.
  if (reloading) return;
  reloading = true;
  sessionStorage.setItem("refused", notice.textContent);
  location.reload();
}

outbox.addEventListener("refused", ({ detail: { item, error } }) => {
  if (item.task) return;
  const noun = item.card ? "answer" : "change";
  counts[noun] += 1;
  show(`${counts[noun]} ${noun}${counts[noun] === 1 ? " was" : "s were"} not saved. ${error.message}`);
});
show(sessionStorage.getItem("refused"));
sessionStorage.removeItem("refused");
