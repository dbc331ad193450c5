export const { study, player } = document.body.dataset;

const TIMEOUT_MS = 15_000;

/** Call the API. A failure throws an Error with its `status`, which is 0 when nothing answered. */
export async function api(method, path, body) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  let status = 0;
  let reply = {};
  try {
    const response = await fetch(`/api/${path}`, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // Only a JSON reply is ours: a proxy or a captive portal may answer with any status.
    reply = await response.json();
    status = response.status;
  } catch {
    reply.detail = "We cannot reach the server. Check your connection and try again.";
  }
  if (status >= 200 && status < 300) return reply;
  throw Object.assign(new Error(reply.detail), { status, code: reply.code });
}
