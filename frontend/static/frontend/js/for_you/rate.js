import { film } from "./film.js";
import { latestOnly, marks, onTyping } from "./requests.js";

const byId = (id) => document.getElementById(id);
const search = byId("search");

function showProgress(rated) {
  const left = byId("rated").max - rated;
  byId("rated").value = rated;
  byId("see-picks").hidden = left > 0;
  byId("to-go").textContent =
    left > 0
      ? `Rate ${left} ${rated ? "more " : ""}movie${left === 1 ? "" : "s"} that you have seen to get your picks.`
      : "Rate more for better picks.";
}

const find = latestOnly("movies/", (reply, { q }) => {
  if (!reply) return;
  const [heading, list] = byId("results").children;
  heading.textContent = `${reply.results.length ? "Results for" : "Nothing matches"} “${q}”`;
  list.replaceChildren(...reply.results.map(film));
  byId("results").hidden = !q;
  byId("browse").hidden = Boolean(q);
});

onTyping(search, () => find({ q: search.value.trim() }));
marks.addEventListener("change", ({ detail }) => showProgress(detail.counts.rated));
showProgress(byId("rated").value);
