// The training round. Its cards are made up, so that it primes no real pair, and it sends nothing.

import { showBoard } from "./board.js";
import { Deck } from "./deck.js";

const movie = (id, title, plot) => ({ id, title, plot, whole_plot: plot, year: "", shown: [], details: [] });
// The chosen one, then one like it, one unlike it, and one that nobody knows.
const MOVIES = [
  movie(14, "The Long Orbit", "A stranded astronaut patches up a dying station and plots a way home."),
  movie(3, "Cold Moon Rescue", "A small crew races to reach a pilot marooned on a frozen moon."),
  movie(5, "Two Left Feet", "Rival wedding planners are forced to share a dance class."),
  movie(9, "Vellum", "You have never heard of this one, and the title gives nothing away."),
];
const THINGS = [
  movie(14, "Apple", "A crisp, sweet fruit that grows in orchards."),
  movie(3, "Pear", "A soft, juicy fruit that ripens in autumn."),
  movie(5, "Ladder", "Two rails and some rungs, for reaching the roof."),
  movie(9, "Quorrel", "You have never heard of this one, and the name gives nothing away."),
];
const everyday = "everyday" in document.getElementById("trained").dataset;
const [CHOSEN, ...CANDIDATES] = everyday ? THINGS : MOVIES;
const one = everyday ? "one of these" : "a movie";
// Each lesson lasts until its action has been tried.
const LESSONS = [
  ["similar", `Does ${one} feel like ${CHOSEN.title}? Choose “Similar” on it. You decide what similar means.`],
  ["not_similar", "Now choose “Not similar” on one that does not feel like it."],
  ["skip", `When you don’t know ${one} well enough to say, choose “Skip”. It counts just as much.`],
  [null, "Pressed the wrong button? “Undo” brings the last card back. Try it."],
];

const deck = new Deck(CANDIDATES.map((movie, id) => ({ id, movie, answer: null, revision: 0 })));
const tried = new Set();

/** It asks only for what the board allows: with no card left, that is Undo. */
function advice() {
  const cardsLeft = deck.answered.length < deck.cards.length;
  const [, lesson] = LESSONS.find(([action]) => !tried.has(action) && (cardsLeft || !action)) ?? [];
  return lesson ?? (cardsLeft ? "Answer what is left, and you are ready." : "You are ready.");
}

const coach = () => (document.getElementById("coach").textContent = advice());

showBoard(CHOSEN, deck, (card) => {
  tried.add(card.answer);
  coach();
});
coach();
