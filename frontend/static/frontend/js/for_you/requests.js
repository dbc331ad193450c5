import { api, study } from "../api.js";

const TYPING_PAUSE_MS = 120;
const SHUT_OUT = ["task_open", "signed_out", "not_found", "withdrawn", "too_few_ratings"];
const problem = document.getElementById("problem");

/** Fires "change" after each rating or bookmark, with the new counts and what was changed. */
export const marks = new EventTarget();
let lastChange = Promise.resolve();

/** Resolves to nothing on failure, which it shows. */
export async function request(method, path, body) {
  try {
    const reply = await api(method, `studies/${study}/for-you/${path}`, body);
    problem.hidden = true;
    return reply;
  } catch (error) {
    // The server's page for this address says what has to come first.
    if (SHUT_OUT.includes(error.code)) location.reload();
    else Object.assign(problem, { textContent: error.message, hidden: false }).dataset.code = error.code;
  }
}

/** Changes go one at a time, so that the last one made is the one that stays. */
export function change(path, body) {
  return (lastChange = lastChange.then(async () => {
    const counts = await request("PUT", path, body);
    if (counts) marks.dispatchEvent(new CustomEvent("change", { detail: { ...body, counts } }));
    return counts;
  }));
}

/** Returns a function that asks for `path` with a query, and shows only the latest reply. */
export function latestOnly(path, show) {
  let latest;
  return async (query) => {
    const asked = (latest = lastChange.then(() => request("GET", `${path}?${new URLSearchParams(query)}`)));
    const reply = await asked;
    if (latest === asked) show(reply, query);
  };
}

export function onTyping(element, listener) {
  let pause;
  element.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(listener, TYPING_PAUSE_MS);
  });
}
