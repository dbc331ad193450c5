// Draws a deck beside its movie, and turns clicks and keys into answers.

import { describe, forget } from "./description.js";
import { modalIsOpen } from "./modal.js";

const ANSWER_KEYS = { s: "similar", n: "not_similar", k: "skip" };
const board = document.getElementById("board");
const find = (selector) => board.querySelector(selector);
const list = find(".slots");

function cardElement(card) {
  const element = document.getElementById("card").content.firstElementChild.cloneNode(true);
  const { movie, instruction } = card;
  describe(element, instruction ? { ...movie, plot: instruction, whole_plot: instruction } : movie);
  element.classList.toggle("instructed", Boolean(instruction));
  element.dataset.card = card.id;
  element.setAttribute("aria-label", movie.title);
  element.tabIndex = -1;
  return element;
}

/** A brief flash of the answer over the slot, so that the change of card is not missed. */
function stamp(slot, button) {
  const flash = document.createElement("span");
  flash.setAttribute("aria-hidden", "true");
  flash.className = `stamp ${button.dataset.answer}`;
  flash.textContent = button.textContent;
  flash.onanimationend = () => flash.remove();
  slot.append(flash);
}

/** A press that changes the board must not run on into whatever takes its place, such as Finish. */
function ignoreRunOnPresses() {
  let pressed;
  const ignore = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => {
    if (event.detail < 2) pressed = event.target;
    else if (event.target !== pressed) ignore(event);
  }, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

/** Show the board. `onChange(card)` follows each answer and undo. */
export function showBoard(movie, deck, onChange) {
  const slots = deck.slots.map(() => list.appendChild(document.createElement("li")));
  const cardIn = (index) => slots[index]?.querySelector(".card");
  let selected = 0;
  let locked = false;

  function draw() {
    deck.slots.forEach((card, index) => {
      if (cardIn(index)?.dataset.card === card?.id.toString()) return;
      if (cardIn(index)) forget(cardIn(index));
      slots[index].classList.toggle("vacant", !card);
      slots[index].replaceChildren(...(card ? [cardElement(card)] : []));
    });
    const [done, total] = [deck.answered.length, deck.cards.length];
    Object.assign(find("progress"), { max: total, value: done });
    find("#count").textContent = `${done} of ${total}`;
    find("#undo").disabled = done === 0;
    find(".all-done").hidden = done < total;
    list.hidden = done === total;
    document.body.classList.toggle("all-answered", done === total);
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
    const card = deck.answered.pop();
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
    else if (key === "m") cardIn(selected)?.querySelector(".read-more").click();
    else return false;
    return true;
  }

  list.addEventListener("click", ({ target, detail }) => {
    if (target.dataset.answer) answer(slots.indexOf(target.closest("li")), target.dataset.answer, detail > 0);
  });
  list.addEventListener("focusin", ({ target }) => mark(slots.indexOf(target.closest("li"))));
  find("#undo").addEventListener("click", undo);
  addEventListener("keydown", (event) => {
    if (locked || modalIsOpen() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (press(event.key.toLowerCase())) event.preventDefault();
  });

  ignoreRunOnPresses();
  describe(find(".chosen"), movie);
  board.classList.toggle("detailed", movie.details.length > 0);
  board.hidden = false;
  draw();
  select(0, 1, true);
  return {
    /** After changes from elsewhere. Focus is not handed to Finish, which a key on its way would press. */
    redraw() {
      if (locked) return;
      draw();
      if (!list.hidden && !cardIn(selected) && !modalIsOpen()) select(selected, 1, true);
    },
    lock() {
      locked = true;
      board.classList.add("locked");
      for (const button of board.querySelectorAll("button")) button.disabled = true;
    },
  };
}
