// A movie's card, with its stars and its bookmark. One movie may have cards on several shelves.

import { onOtherTab, outbox, sendMark, waiting } from "../outbox.js";
import { posterFor } from "../poster.js";

// By movie id: the marks that the server is known to have, and the changes shown on top of them.
const stored = new Map();
const changed = new Map();
const shown = (id) => ({ ...stored.get(id), ...changed.get(id) });
let cardsMade = 0;

function draw(card, { stars, saved }) {
  for (const star of card.querySelectorAll("input")) {
    star.checked = Number(star.value) === stars;
    star.classList.toggle("lit", Number(star.value) <= stars);
  }
  card.querySelector(".clear").disabled = !stars;
  card.querySelector(".save").setAttribute("aria-pressed", saved);
}

function show({ movie, field, value }) {
  if (!movie) return;
  changed.set(movie, { ...changed.get(movie), [field]: value });
  for (const card of document.querySelectorAll(`[data-film="${movie}"]`)) draw(card, shown(movie));
}

function mark(movie, field, value) {
  sendMark({ movie, field, value }, stored.get(movie).revision);
  show({ movie, field, value });
}

waiting().forEach(show);
onOtherTab(show);
outbox.addEventListener("delivered", ({ detail: { item } }) => {
  if (stored.has(item.movie)) stored.get(item.movie)[item.field] = item.value;
});
outbox.addEventListener("refused", ({ detail: { item } }) => {
  if (stored.has(item.movie)) show({ ...item, value: stored.get(item.movie)[item.field] });
  else delete changed.get(item.movie)?.[item.field];
});

export function film(movie) {
  const { id, title, stars, saved, revision } = movie;
  const card = document.getElementById("film").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const rate = (value) => mark(id, "stars", value);
  const facts = movie.reason ? [movie.year, movie.directors[0], movie.genres.slice(0, 3).join(", ")] : [movie.year];

  card.dataset.film = id;
  part(".art").prepend(posterFor(movie));
  part("h3").textContent = title;
  part(".facts").textContent = facts.filter(Boolean).join(" · ");
  part(".reason").textContent = movie.reason;
  part(".stars").setAttribute("aria-label", `Your rating of ${title}`);
  part(".clear").setAttribute("aria-label", `Remove your rating of ${title}`);
  part(".save").setAttribute("aria-label", `Watchlist: ${title}`);
  cardsMade += 1;
  for (const star of card.querySelectorAll("input")) star.name = `stars-${cardsMade}`;

  part(".stars").addEventListener("change", ({ target }) => rate(Number(target.value)));
  part(".stars").addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if (!/^[1-5]$/.test(key) || ctrlKey || metaKey || altKey) return;
    part(`[value="${key}"]`).focus();
    rate(Number(key));
  });
  part(".clear").addEventListener("click", () => {
    part("input").focus();
    rate(null);
  });
  part(".save").addEventListener("click", () => mark(id, "saved", !shown(id).saved));

  stored.set(id, { stars, saved, revision });
  draw(card, shown(id));
  return card;
}
