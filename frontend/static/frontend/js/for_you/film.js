// A movie's card, with its stars and its bookmark. One movie may have cards on several shelves.

import { posterFor } from "../poster.js";
import { change } from "./requests.js";

// By movie id: the marks that the server is known to have, and those that the page shows.
const stored = new Map();
const shown = new Map();
let cardsMade = 0;

function draw(card, { stars, saved }) {
  for (const star of card.querySelectorAll("input")) star.checked = Number(star.value) === stars;
  card.querySelector(".clear").disabled = !stars;
  card.querySelector(".save").ariaPressed = saved;
}

function show(id, values) {
  shown.set(id, { ...shown.get(id), ...values });
  for (const card of document.querySelectorAll(`[data-film="${id}"]`)) draw(card, shown.get(id));
}

async function mark(id, list, field, value) {
  show(id, { [field]: value });
  if (await change(`${list}/${id}/`, { [field]: value })) stored.get(id)[field] = value;
  else show(id, { [field]: stored.get(id)[field] });
}

export function film(movie) {
  const { id, title, stars, saved } = movie;
  const card = document.getElementById("film").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const rate = (value) => mark(id, "ratings", "stars", value);
  const facts = movie.reason ? [movie.year, movie.directors[0], movie.genres.slice(0, 3).join(", ")] : [movie.year];

  card.dataset.film = id;
  part(".art").prepend(posterFor(movie));
  part("h3").textContent = title;
  part(".facts").textContent = facts.filter(Boolean).join(" · ");
  part(".reason").textContent = movie.reason;
  part(".stars").ariaLabel = `Your rating of ${title}`;
  part(".clear").ariaLabel = `Remove your rating of ${title}`;
  part(".save").ariaLabel = `Watchlist: ${title}`;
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
  part(".save").addEventListener("click", () => mark(id, "watchlist", "saved", !shown.get(id).saved));

  if (!shown.has(id)) for (const marks of [stored, shown]) marks.set(id, { stars, saved });
  draw(card, shown.get(id));
  return card;
}
