// Answers, finishes and marks (ratings and bookmarks) wait in localStorage until the server
// acknowledges them, so that neither a lost connection nor a closed tab loses one. Each has a key
// of its own, which tabs cannot clobber.

import { api, study, player } from "./api.js";

const RETRY_MS = 2000;
const STUDY_PREFIX = `outbox/${study}/`;
// Before sign-in the player is unknown, and everything left for this study counts as unsent.
const PREFIX = player ? `${STUDY_PREFIX}${player}/` : STUDY_PREFIX;
const LISTS = { stars: "ratings", saved: "watchlist" };
const REFUSALS = ["locked", "answered_elsewhere", "not_found", "withdrawn", "full"];

/**
 * Fires "delivered" or "refused" as an item leaves, and "change" after each round of sending.
 * `held` has the keys of marks, which the server does not take while a task is open.
 */
export const outbox = Object.assign(new EventTarget(), { trouble: null, held: new Set() });
const announce = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));
let round = null;
let retry;
let lastRevision = 0;

/** What is waiting, in the order to send it: answers, then finishes, then marks. */
export function waiting() {
  const turn = (item) => [item.card, item.task, item.movie].findIndex(Boolean);
  return Object.entries(localStorage)
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, text]) => ({ key, text, ...JSON.parse(text) }))
    .sort((a, b) => turn(a) - turn(b) || a.revision - b.revision);
}

function post(name, item) {
  localStorage.setItem(PREFIX + name, JSON.stringify(item));
  deliver();
}

export const sendAnswer = ({ id, answer, revision, seen }) => post(`card/${id}`, { card: id, answer, revision, seen });
export const sendFinish = (task) => post(`task/${task}`, { task, revision: 0 });

/** `revision` is the newest known, which a device with a faster clock may have made. */
export function sendMark({ movie, field, value }, revision) {
  lastRevision = Math.max(Date.now(), lastRevision + 1, revision + 1);
  post(`${field}/${movie}`, { movie, field, value, revision: lastRevision });
}

/** Call `onPosted(item)` as another tab adds an item, and `onGone(item)` as it is done with one. */
export function onOtherTab(onPosted, onGone) {
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (!key?.startsWith(PREFIX)) return;
    if (newValue) onPosted?.(JSON.parse(newValue));
    else onGone?.(JSON.parse(oldValue));
  });
}

function request({ card, answer, seen, task, movie, field, value, revision }) {
  if (card) return api("PUT", `cards/${card}/`, { answer, revision, seen });
  if (task) return api("POST", `tasks/${task}/finish/`);
  const change = { [field]: value, revision, participant: Number(player) };
  return api("PUT", `studies/${study}/for-you/${LISTS[field]}/${movie}/`, change);
}

/** Remove an item, unless it was changed while it travelled. Returns whether it did. */
function remove({ key, text }) {
  const unchanged = localStorage.getItem(key) === text;
  if (unchanged) localStorage.removeItem(key);
  return unchanged;
}

async function send(item, strangers) {
  try {
    const reply = await request(item);
    remove(item);
    announce("delivered", { item, reply });
  } catch (error) {
    if (error.code === "not_yours") strangers.add(item.key);
    else if (error.code === "task_open") outbox.held.add(item.key);
    else if (!REFUSALS.includes(error.code) && error.status !== 400) throw error;
    else if (remove(item)) announce("refused", { item, error });
  }
}

async function sendAll() {
  // An item that cannot go yet must not hold up the others.
  const strangers = new Set(player ? [] : waiting().map(({ key }) => key));
  const next = () => waiting().find(({ key }) => !strangers.has(key) && !outbox.held.has(key));
  try {
    for (let item; (item = next()); ) await send(item, strangers);
    outbox.trouble = strangers.size ? "signed-out" : null;
  } catch (error) {
    outbox.trouble = error.status === 403 ? "signed-out" : "offline";
  }
  round = null;
  clearTimeout(retry);
  if (outbox.trouble) retry = setTimeout(deliver, RETRY_MS);
  announce("change");
}

/** Resolves once all that can be sent now has been. */
export const deliver = () => (round ??= Promise.resolve().then(sendAll));

addEventListener("online", deliver);
// By then every script of the page is listening.
addEventListener("DOMContentLoaded", deliver);
