import { api, study } from "./api.js";
import { showBoard } from "./board.js";
import { Deck } from "./deck.js";
import { openModal } from "./modal.js";
import { onOtherTab, outbox, sendAnswer, sendFinish, waiting } from "./outbox.js";
import { reload } from "./refusals.js";

const POLL_MS = 40;
const CATCH_UP_MS = 5000;
const byId = (id) => document.getElementById(id);
const problem = byId("problem");

function showProblem(message) {
  problem.firstElementChild.textContent = message;
  problem.hidden = false;
  byId("board").hidden = true;
}

/** The same address shows the recap once the task is locked. */
function awaitRecap(task, board) {
  board.lock();
  const poll = setInterval(() => {
    if (waiting().some((item) => item.task === task.id)) return;
    clearInterval(poll);
    reload();
  }, POLL_MS);
}

/** Keep up with other tabs, which share the outbox, and with other browsers, which do not. */
function follow(task, deck, board, unsent) {
  const takeIn = (item) => {
    deck.merge(item);
    board.redraw();
    if (item.task === task.id) awaitRecap(task, board);
  };
  const catchUp = async () => {
    if (document.hidden) return;
    const reply = await deck.catchUp(api("GET", `tasks/${task.id}/`), waiting()).catch(() => null);
    board.redraw();
    // Answers still on their way will be refused, and that has to be told.
    if (reply?.finished && !waiting().some((item) => deck.has(item.card))) awaitRecap(task, board);
  };
  unsent.forEach(takeIn);
  onOtherTab(takeIn);
  setInterval(catchUp, CATCH_UP_MS);
  for (const type of ["focus", "visibilitychange"]) addEventListener(type, catchUp);
  outbox.addEventListener("refused", ({ detail: { item, error } }) => {
    if (!deck.has(item.card)) return;
    catchUp();
    if (error.code === "answered_elsewhere") return;
    board.lock();
    showProblem("This one cannot be played here any more.");
  });
}

function play(task, unsent) {
  const deck = new Deck([...task.cards, ...task.upcoming, ...task.answered]);
  const board = showBoard(task.movie, deck, sendAnswer);
  const finish = () => {
    awaitRecap(task, board);
    sendFinish(task.id);
  };
  follow(task, deck, board, unsent);
  byId("finish").addEventListener("click", finish);
  byId("lock").addEventListener("click", finish);
  byId("stop").addEventListener("click", () => openModal(byId("stopping")));
  // Fetched ahead, so that each new card comes with its poster.
  for (const { movie } of task.upcoming) if (movie.poster_url) new Image().src = movie.poster_url;
  document.title = `More like ${task.movie.title}? · Similarity Lab`;
}

// Read first: an answer delivered while the task loads may be missing from both places after.
const unsent = waiting();
const via = new URLSearchParams(location.search).get("via") ?? "";
api("POST", `studies/${study}/tasks/`, { movie: Number(problem.dataset.movie), via }).then(
  (task) => (task.finished ? reload() : play(task, unsent)),
  (error) => showProblem(error.message),
);
