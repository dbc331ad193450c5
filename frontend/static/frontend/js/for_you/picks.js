import { film } from "./film.js";
import { latestOnly, marks, onTyping } from "./requests.js";

const RETRY_MS = 2000;
const byId = (id) => document.getElementById(id);
const filters = byId("filters");
const { genre, director } = filters.elements;
const directors = new Set();

const ask = latestOnly("picks/", (reply) => {
  if (!reply) {
    if (byId("problem").dataset.code === "preparing") setTimeout(refresh, RETRY_MS);
    return;
  }
  const { results, genres } = reply;
  byId("picks").replaceChildren(...results.map(film));
  byId("summary").textContent = results.length
    ? "Seen one already? Rate it, and your picks get better."
    : "No movie that is new to you fits these filters.";
  if (document.activeElement === byId("refresh")) byId("picks").querySelector(".save")?.focus();
  byId("refresh").hidden = true;
  if (genre.length === 1) genre.append(...genres.map((name) => new Option(name)));
  for (const name of results.flatMap((movie) => movie.directors)) {
    if (!directors.has(name)) byId("directors").append(new Option(name));
    directors.add(name);
  }
});

function refresh() {
  ask({ genre: genre.value, director: director.value.trim() });
}

onTyping(filters, refresh);
filters.addEventListener("submit", (event) => {
  event.preventDefault();
  refresh();
});
// The list stays as it is until asked, so that a card never moves from under a finger.
marks.addEventListener("change", ({ detail }) => detail.field === "stars" && (byId("refresh").hidden = false));
refresh();
