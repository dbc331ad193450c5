// What the three tabs share: their counts, their shelves, and giving way to a task.

import { film } from "./film.js";
import { latestOnly, marks, request } from "./requests.js";

function fill(section) {
  const { shelf } = section.dataset;
  const [list, more] = section.querySelectorAll(".films, .more button");
  let fetched = 0;
  const ask = latestOnly("movies/", (reply, { offset }) => {
    if (!reply) return;
    const cards = reply.results.filter(({ id }) => !list.querySelector(`[data-film="${id}"]`)).map(film);
    list.append(...cards);
    if (fetched) cards[0]?.querySelector(".save").focus();
    fetched = offset + reply.results.length;
    section.hidden = !list.children.length;
    more.hidden = !reply.more;
  });
  // A movie taken off the watchlist keeps its card, in case that was a slip, but not its place.
  const next = () => (shelf === "watchlist" ? list.querySelectorAll("[aria-pressed=true]").length : fetched);
  more.addEventListener("click", () => ask({ shelf, offset: next() }));
  ask({ shelf, offset: 0 });
}

document.querySelectorAll("[data-shelf]").forEach(fill);

marks.addEventListener("change", ({ detail }) => {
  for (const badge of document.querySelectorAll("[data-count]")) badge.textContent = detail.counts[badge.dataset.count];
});

// A task may have begun in another tab or window. Any request then finds this page shut.
const checkStillOpen = () => document.hidden || request("GET", "");
document.addEventListener("visibilitychange", checkStillOpen);
addEventListener("storage", checkStillOpen);
addEventListener("focus", checkStillOpen);
