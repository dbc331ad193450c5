// Answers wait in localStorage until the server acknowledges them, so that neither a lost
// connection nor a closed tab loses one. Each has a key of its own, which tabs cannot clobber.

import { api, study, player } from "./api.js";

const RETRY_MS = 2000;
const STUDY_PREFIX = `outbox/${study}/`;
// Before sign-in the player is unknown, and everything left for this study counts as unsent.
const PREFIX = player ? `${STUDY_PREFIX}${player}/` : STUDY_PREFIX;

/** Fires "change" as deliveries succeed or fail, and "refused" if the server rejects one for good. */
export const outbox = Object.assign(new EventTarget(), { trouble: null });
let delivering = false;
let retry;

/** What is waiting, in the order to send it: a task's finish comes after every answer. */
export function waiting() {
  return Object.entries(localStorage)
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, text]) => ({ key, text, ...JSON.parse(text) }))
    .sort((a, b) => !a.card - !b.card || a.revision - b.revision);
}

export function sendAnswer({ id, answer, revision }) {
  localStorage.setItem(`${PREFIX}card/${id}`, JSON.stringify({ card: id, answer, revision }));
  deliver();
}

export function sendFinish(task) {
  localStorage.setItem(`${PREFIX}task/${task}`, JSON.stringify({ task, revision: 0 }));
  deliver();
}

export function onOtherTab(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX) && newValue) listener(JSON.parse(newValue));
  });
}

/** Resolves to whether the item is done with. It is not if it needs its owner to sign in. */
async function send({ card, task, answer, revision }) {
  try {
    if (card) await api("PUT", `cards/${card}/`, { answer, revision });
    else await api("POST", `tasks/${task}/finish/`);
  } catch (error) {
    if (error.code === "not_yours") return false;
    if (!["locked", "not_found"].includes(error.code)) throw error;
    if (card) outbox.dispatchEvent(new CustomEvent("refused", { detail: { card, cause: error.message } }));
  }
  return true;
}

async function deliver() {
  if (delivering) return;
  delivering = true;
  clearTimeout(retry);
  // An item that this session may not send must not hold up the others.
  const setAside = new Set();
  try {
    for (let item; (item = waiting().find(({ key }) => !setAside.has(key))); ) {
      if (!player || !(await send(item))) setAside.add(item.key);
      // It may have been changed while it travelled.
      else if (localStorage.getItem(item.key) === item.text) localStorage.removeItem(item.key);
    }
    outbox.trouble = setAside.size ? "signed-out" : null;
  } catch (error) {
    outbox.trouble = error.status === 403 ? "signed-out" : "offline";
  }
  if (outbox.trouble) retry = setTimeout(deliver, RETRY_MS);
  delivering = false;
  outbox.dispatchEvent(new Event("change"));
}

addEventListener("online", deliver);
setTimeout(deliver);
