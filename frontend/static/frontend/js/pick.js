import { api, study } from "./api.js";
import { posterFor } from "./poster.js";

const TYPING_PAUSE_MS = 70;
const byId = (id) => document.getElementById(id);
const search = byId("search");
const latestRequest = {};

function choice(movie, via) {
  const item = byId("choice").content.cloneNode(true);
  const link = item.querySelector("a");
  const note = movie.played ? "Played" : movie.available ? "" : "Not in this study";
  link.querySelector("strong").textContent = movie.title;
  link.querySelector("span").textContent = [movie.year, note || movie.shown[0]?.[1]].filter(Boolean).join(" · ");
  link.prepend(posterFor(movie));
  if (movie.available) link.href = `/s/${study}/play/${movie.id}/?via=${via}`;
  return item;
}

const ask = (query) => api("GET", `studies/${study}/movies/?${new URLSearchParams(query)}`);

async function fill(shelf, request = ask({ shelf })) {
  latestRequest[shelf] = request;
  try {
    const { results } = await request;
    if (latestRequest[shelf] !== request) return;
    document.querySelector(`[data-shelf="${shelf}"]`).replaceChildren(...results.map((movie) => choice(movie, shelf)));
    byId("problem").hidden = true;
    return results;
  } catch (error) {
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
  }
}

async function find() {
  const q = search.value.trim();
  const results = await fill("search", ask({ q }));
  if (!results) return;
  byId("results").querySelector("h2").textContent = `${results.length ? "Results for" : "Nothing matches"} “${q}”`;
  byId("results").hidden = !q;
  byId("shelves").hidden = Boolean(q);
}

async function offer(request) {
  const movies = await fill("offer", request);
  if (!movies) return;
  byId("nothing-left").hidden = movies.length > 0;
  byId("pass").hidden = !movies.length;
  byId("pass").onclick = () => offer(api("POST", `studies/${study}/pass/`, { movies: movies.map(({ id }) => id) }));
  const href = byId("offer").querySelector("li a")?.href;
  if (byId("accept")) Object.assign(byId("accept"), { href, hidden: !href });
}

if (byId("offer")) offer(ask({}));

if (search) {
  let pause;
  search.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(find, TYPING_PAUSE_MS);
  });
  search.addEventListener("keydown", async ({ key }) => {
    if (key !== "Enter") return;
    clearTimeout(pause);
    await find();
    byId("results").querySelector("a[href]")?.focus();
  });
  byId("reshuffle").addEventListener("click", () => fill("random"));
  fill("random");
  if (document.querySelector('[data-shelf="popular"]')) fill("popular");
}
