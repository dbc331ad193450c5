// Tells the participant about what has not reached the server, and renews a page that it outdates.

import { onOtherTab, outbox, waiting } from "./outbox.js";
import { reload } from "./refusals.js";

const SLOW_MS = 2500;
const banner = document.getElementById("unsent");
const [text, signIn] = banner.children;

function subject(items) {
  const answers = items.filter((item) => item.card).length;
  const count = answers || items.filter((item) => item.movie).length;
  if (!count) return "Your progress is";
  return `${count} unsent ${answers ? "answer" : "change"}${count === 1 ? " is" : "s are"}`;
}

function show() {
  const items = waiting().filter(({ key }) => !outbox.held.has(key));
  const slow = items.some((item) => !item.task && Date.now() - item.revision > SLOW_MS);
  const signedOut = outbox.trouble === "signed-out";
  const message = `${subject(items)} safe on this device.${signedOut ? "" : " Reconnecting…"}`;
  banner.hidden = !items.length || !(outbox.trouble || slow);
  signIn.hidden = !signedOut;
  if (text.textContent !== message) text.textContent = message;
}

outbox.addEventListener("change", show);
setInterval(show, 1000);

// The server counted this page's tasks and points before the finish arrived. A board follows its
// own task, and a form that is being filled in is worth more than a count.
let inUse = Boolean(document.getElementById("board"));
addEventListener("input", ({ target }) => (inUse ||= Boolean(target.form)));
const renewAfter = (item) => item.task && document.body.dataset.player && !inUse && reload();
outbox.addEventListener("delivered", ({ detail }) => renewAfter(detail.item));
onOtherTab(null, renewAfter);
// Back may bring a page out of memory, with the counts it had then.
addEventListener("pageshow", ({ persisted }) => persisted && !inUse && reload());
