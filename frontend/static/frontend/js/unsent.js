// Tells the participant about answers that have not reached the server.

import { outbox, waiting } from "./outbox.js";

const SLOW_MS = 2500;
const banner = document.getElementById("unsent");
const [text, signIn] = banner.children;

function show() {
  const items = waiting();
  const answers = items.filter((item) => item.card);
  const slow = answers.some((item) => Date.now() - item.revision > SLOW_MS);
  const count = `${answers.length} unsent answer${answers.length === 1 ? " is" : "s are"}`;
  const signedOut = outbox.trouble === "signed-out";
  const message = `${answers.length ? count : "Your progress is"} safe on this device.${signedOut ? "" : " Reconnecting…"}`;
  banner.hidden = !items.length || !(outbox.trouble || slow);
  signIn.hidden = !signedOut;
  if (text.textContent !== message) text.textContent = message;
}

let refusals = 0;
outbox.addEventListener("refused", ({ detail }) => {
  refusals += 1;
  const textContent = `${refusals} answer${refusals === 1 ? " was" : "s were"} not saved. ${detail.cause}`;
  Object.assign(document.getElementById("refused"), { textContent, hidden: false });
});
outbox.addEventListener("change", show);
setInterval(show, 1000);
