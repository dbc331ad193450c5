import { api, study } from "../api.js";
import { deliver, outbox } from "../outbox.js";

const TYPING_PAUSE_MS = 120;
const SHUT_OUT = ["task_open", "signed_out", "not_found", "withdrawn", "too_few_ratings"];
const problem = document.getElementById("problem");

/** Fires "change" with the server's counts, and with the `field` if a change from this page made them. */
export const marks = new EventTarget();
export const announce = (counts, field) => marks.dispatchEvent(new CustomEvent("change", { detail: { counts, field } }));
outbox.addEventListener("delivered", ({ detail: { item, reply } }) => item.movie && announce(reply, item.field));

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

/** Returns a function that asks for `path` once changes are sent, and shows only the latest reply. */
export function latestOnly(path, show) {
  let latest;
  return async (query) => {
    const asked = (latest = deliver().then(() => request("GET", `${path}?${new URLSearchParams(query)}`)));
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
