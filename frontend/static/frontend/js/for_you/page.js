// What the three tabs share: their counts, their shelves, and giving way to a task.

import { outbox } from "../outbox.js";
import { film } from "./film.js";
import { announce, latestOnly, marks, request } from "./requests.js";

const PAGE_SIZE = 12;

function fill(section) {
  const [list, more] = section.querySelectorAll(".films, .more button");
  // The shelf as it first was, since a rating or a removal shifts every place after it.
  let rest;
  const ask = latestOnly("movies/", (reply) => {
    if (!reply) return;
    const cards = reply.results.map(film);
    list.append(...cards);
    if (rest) cards[0]?.querySelector(".save").focus();
    rest = rest ? rest.slice(PAGE_SIZE) : reply.rest;
    section.hidden = !list.children.length;
    more.hidden = !rest.length;
  });
  more.addEventListener("click", () => ask(rest.slice(0, PAGE_SIZE).map((id) => ["id", id])));
  ask({ shelf: section.dataset.shelf });
}

document.querySelectorAll("[data-shelf]").forEach(fill);

marks.addEventListener("change", ({ detail: { counts } }) => {
  for (const badge of document.querySelectorAll("[data-count]")) badge.textContent = counts[badge.dataset.count];
  // The watchlist's page may have come before its first bookmark did.
  if (!counts.saved) return;
  document.getElementById("none-saved")?.remove();
  document.getElementById("some-saved")?.removeAttribute("hidden");
});

// Another tab or window may have rated, or begun a task. Any request then finds this page shut.
async function catchUp() {
  const counts = !document.hidden && (await request("GET", ""));
  if (counts) announce(counts);
}
for (const type of ["visibilitychange", "storage", "focus"]) addEventListener(type, catchUp);
outbox.addEventListener("change", () => outbox.held.size && catchUp());
