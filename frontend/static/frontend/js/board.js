// Draws a deck beside its movie, and turns clicks and keys into answers.

import { posterFor } from "./poster.js";

const ANSWER_KEYS = { s: "similar", n: "not_similar", k: "skip" };
const board = document.getElementById("board");
const find = (selector) => board.querySelector(selector);
const list = find(".slots");

function describe(element, movie) {
  element.prepend(posterFor(movie));
  element.querySelector(".title").textContent = movie.title;
  element.querySelector(".year").textContent = movie.year;
  element.querySelector(".plot").textContent = movie.plot;
  element.querySelector(".details").textContent = movie.details.join("\n");
}

function cardElement(card) {
  const element = document.getElementById("card").content.firstElementChild.cloneNode(true);
  describe(element, card.instruction ? { ...card.movie, plot: card.instruction } : card.movie);
  element.classList.toggle("instructed", Boolean(card.instruction));
  element.dataset.card = card.id;
  element.ariaLabel = card.movie.title;
  element.tabIndex = -1;
  return element;
}

/** A brief flash of the answer over the slot, so that the change of card is not missed. */
function stamp(slot, button) {
  const flash = Object.assign(document.createElement("span"), { ariaHidden: "true" });
  flash.className = `stamp ${button.dataset.answer}`;
  flash.textContent = button.textContent;
  flash.onanimationend = () => flash.remove();
  slot.append(flash);
}

/** Show the board. `onChange(card)` follows each answer and undo. Returns a function that redraws. */
export function showBoard(movie, deck, onChange) {
  const slots = deck.slots.map(() => list.appendChild(document.createElement("li")));
  const cardIn = (index) => slots[index]?.querySelector(".card");
  let selected = 0;

  function draw() {
    deck.slots.forEach((card, index) => {
      if (cardIn(index)?.dataset.card === card?.id.toString()) return;
      slots[index].replaceChildren(...(card ? [cardElement(card)] : []));
    });
    const [done, total] = [deck.answered.length, deck.cards.length];
    Object.assign(find("progress"), { max: total, value: done });
    find("#count").textContent = `${done} of ${total}`;
    find("#undo").disabled = done === 0;
    find(".all-done").hidden = done < total;
    list.hidden = done === total;
  }

  function mark(index = selected) {
    selected = index;
    slots.forEach((slot, position) => slot.classList.toggle("selected", position === index));
  }

  /** Select the first card from `index` on, going round by `step`. */
  function select(index, step = 1, preventScroll = false) {
    const around = slots.map((_, turn) => (((index + turn * step) % slots.length) + slots.length) % slots.length);
    mark(around.find(cardIn));
    (list.hidden ? find(".all-done button") : cardIn(selected)).focus({ preventScroll });
  }

  function answer(index, choice, byPointer) {
    const card = deck.slots[index];
    if (!card) return;
    const button = slots[index].querySelector(`[data-answer="${choice}"]`);
    deck.set(card, choice);
    onChange(card);
    draw();
    stamp(slots[index], button);
    select(index, 1, byPointer && !list.hidden);
  }

  function undo() {
    const card = deck.answered.at(-1);
    if (!card) return;
    deck.set(card, null);
    onChange(card);
    draw();
    select(Math.max(deck.slots.indexOf(card), 0));
  }

  function press(key) {
    const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    const step = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }[key];
    if (step) select(selected + step, Math.sign(step));
    else if (cardIn(key - 1)) select(key - 1);
    else if (ANSWER_KEYS[key]) answer(selected, ANSWER_KEYS[key], false);
    else if (key === "u") undo();
    else return false;
    return true;
  }

  list.addEventListener("click", ({ target, detail }) => {
    // The second click of a double click would answer the next card unseen.
    if (!target.dataset.answer || detail > 1) return;
    answer(slots.indexOf(target.closest("li")), target.dataset.answer, detail > 0);
  });
  list.addEventListener("focusin", ({ target }) => mark(slots.indexOf(target.closest("li"))));
  find("#undo").addEventListener("click", undo);
  addEventListener("keydown", (event) => {
    const busy = board.inert || document.querySelector("dialog[open]");
    if (busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (press(event.key.toLowerCase())) event.preventDefault();
  });

  describe(find(".chosen"), movie);
  board.classList.toggle("detailed", movie.details.length > 0);
  board.hidden = false;
  draw();
  select(0, 1, true);
  return draw;
}
