// What the three tabs share: their counts, their shelves, and giving way to a task.

import { film } from "./film.js";
import { marks, request } from "./requests.js";

async function extend(section) {
  const [list, more] = section.querySelectorAll(".films, .more button");
  const offset = list.children.length;
  const reply = await request("GET", `movies/?shelf=${section.dataset.shelf}&offset=${offset}`);
  if (!reply || offset !== list.children.length) return;
  list.append(...reply.results.map(film));
  if (offset) list.children[offset]?.querySelector(".save").focus();
  section.hidden = !list.children.length;
  more.hidden = !reply.more;
}

for (const section of document.querySelectorAll("[data-shelf]")) {
  section.querySelector(".more button").addEventListener("click", () => extend(section));
  extend(section);
}

marks.addEventListener("change", ({ detail }) => {
  for (const badge of document.querySelectorAll("[data-count]")) badge.textContent = detail.counts[badge.dataset.count];
});

// A task may have begun in another tab or window. Any request then finds this page shut.
const checkStillOpen = () => document.hidden || request("GET", "");
document.addEventListener("visibilitychange", checkStillOpen);
addEventListener("storage", checkStillOpen);
addEventListener("focus", checkStillOpen);
