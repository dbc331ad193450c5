import { api, study } from "./api.js";
import { showBoard } from "./board.js";
import { Deck } from "./deck.js";
import { onOtherTab, outbox, sendAnswer, sendFinish, waiting } from "./outbox.js";

const POLL_MS = 40;
const byId = (id) => document.getElementById(id);
const problem = byId("problem");

function showProblem(message) {
  problem.firstElementChild.textContent = message;
  problem.hidden = false;
  byId("board").hidden = byId("board").inert = true;
}

/** The same address shows the recap once the task is locked. */
function awaitRecap(task) {
  byId("board").inert = true;
  const poll = setInterval(() => {
    if (waiting().some((item) => item.task === task.id)) return;
    clearInterval(poll);
    // A refusal has to stay in view.
    if (byId("refused").hidden) location.reload();
    else showProblem("This movie is finished.");
  }, POLL_MS);
}

function play(task, unsent) {
  const deck = new Deck([...task.cards, ...task.upcoming, ...task.answered]);
  const redraw = showBoard(task.movie, deck, sendAnswer);
  const takeIn = (item) => {
    if (item.task === task.id) awaitRecap(task);
    deck.merge(item);
    redraw();
  };
  const finish = () => {
    awaitRecap(task);
    sendFinish(task.id);
  };
  unsent.forEach(takeIn);
  onOtherTab(takeIn);
  outbox.addEventListener("refused", ({ detail }) => {
    if (deck.cards.some((card) => card.id === detail.card)) showProblem("This movie cannot be played here any more.");
  });
  byId("finish").addEventListener("click", finish);
  byId("stop").addEventListener("click", () => byId("stopping").showModal());
  byId("stopping").addEventListener("close", ({ target }) => target.returnValue === "stop" && finish());
  // Fetched ahead, so that each new card comes with its poster.
  for (const { movie } of task.upcoming) if (movie.poster_url) new Image().src = movie.poster_url;
  document.title = `More like ${task.movie.title}? · Similarity Lab`;
}

// Read first: an answer delivered while the task loads may be missing from both places after.
const unsent = waiting();
const via = new URLSearchParams(location.search).get("via") ?? "";
api("POST", `studies/${study}/tasks/`, { movie: Number(problem.dataset.movie), via }).then(
  (task) => (task.finished ? location.reload() : play(task, unsent)),
  (error) => showProblem(error.message),
);
