// Keeps the scoreboard current. The server draws it; this asks whether it has changed.

const PAUSE_MS = 700;
const TIMEOUT_MS = 15_000;
const results = document.getElementById("results");
const connection = document.getElementById("connection");

// Changes only what differs, so that focus, selections, scrolled tables and posters stay put.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.localName === "movie-poster") {
    if (old.dataset.id !== fresh.dataset.id) old.replaceWith(fresh);
    return;
  }
  if (old.localName === "details") fresh.open = old.open;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, index) => (olds[index] ? patch(olds[index], child) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

// Returns what keeps the figures from being current, if anything.
async function refresh() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), TIMEOUT_MS);
  const options = { redirect: "manual", signal: patience.signal };
  const response = await fetch(`?since=${results.dataset.version}`, options);
  if (response.type === "opaqueredirect") return "You have been signed out. Reload the page to sign in.";
  if (!response.ok) return `The server answered with error ${response.status}. Trying again.`;
  if (response.status === 200) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    patch(results, page.getElementById("results"));
  }
}

async function follow() {
  if (!document.hidden) {
    const problem = await refresh().catch(() => "The server cannot be reached. Trying again.");
    const text = problem ? `These figures may be out of date. ${problem}` : "";
    connection.hidden = !problem;
    if (connection.textContent !== text) connection.textContent = text;
  }
  setTimeout(follow, PAUSE_MS);
}

setTimeout(follow, PAUSE_MS);
