export const { study, player } = document.body.dataset;

const TIMEOUT_MS = 15_000;
// From the page, since a parent domain may have set a cookie with the same name as ours.
const tokenIn = (page) => page.querySelector("meta[name=csrf-token]")?.content;
let token = tokenIn(document);

async function fetchText(url, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { ...options, signal: patience.signal });
    return [response.status, await response.text()];
  } finally {
    clearTimeout(timer);
  }
}

async function send(method, path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  const [status, text] = await fetchText(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
  // Only a JSON reply is ours: a proxy or a captive portal may answer with any status.
  return { status, reply: JSON.parse(text) };
}

/** A sign-in in another tab can outdate this page's token. */
async function sendWithValidToken(...request) {
  const first = await send(...request);
  if (first.reply.code !== "permission_denied") return first;
  const [, html] = await fetchText(`/s/${study}/sign-in/`);
  token = tokenIn(new DOMParser().parseFromString(html, "text/html")) ?? token;
  return send(...request);
}

/** Call the API. A failure throws an Error with its `status`, which is 0 when nothing answered. */
export async function api(method, path, body) {
  const { status, reply } = await sendWithValidToken(method, path, body).catch(() => ({
    status: 0,
    reply: { detail: "We cannot reach the server. Check your connection and try again." },
  }));
  if (status >= 200 && status < 300) return reply;
  throw Object.assign(new Error(reply.detail), { status, code: reply.code });
}
