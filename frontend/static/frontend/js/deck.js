// A task's cards, and which of them are on show.

const SLOTS = 8;

export class Deck {
  constructor(cards) {
    this.cards = cards.toSorted((a, b) => a.id - b.id);
  }

  /** The answered cards, oldest answer first. */
  get answered() {
    return this.cards.filter((card) => card.answer).sort((a, b) => a.revision - b.revision);
  }

  /** The card in each slot, or undefined. Replaying the answers puts each back after a reload. */
  get slots() {
    const slots = this.cards.slice(0, SLOTS);
    const upcoming = this.cards.slice(SLOTS);
    for (const card of this.answered) {
      if (slots.includes(card)) slots[slots.indexOf(card)] = upcoming.shift();
      else upcoming.splice(upcoming.indexOf(card), 1);
    }
    return slots;
  }

  /** Answer a card, or undo with null. Revisions rise even if the clock is set back. */
  set(card, answer) {
    const revision = Math.max(Date.now(), ...this.cards.map((other) => other.revision + 1));
    Object.assign(card, { answer, revision });
  }

  /** Take in an answer from another tab or an earlier visit, unless this deck knows a newer one. */
  merge({ card: id, answer, revision }) {
    const card = this.cards.find((candidate) => candidate.id === id);
    if (card && revision > card.revision) Object.assign(card, { answer, revision });
  }
}
