// A task's cards, and which of them are on show.

const SLOTS = 8;

export class Deck {
  constructor(cards) {
    this.cards = cards.map((card) => ({ ...card, seen: [] })).sort((a, b) => a.id - b.id);
  }

  has(id) {
    return this.cards.some((card) => card.id === id);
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
    Object.assign(card, { answer, revision, seen: [...card.seen, card.revision] });
  }

  /** Take in an answer from another tab or an earlier visit, unless this deck knows a newer one. */
  merge({ card: id, answer, revision, seen = [] }) {
    const card = this.cards.find((candidate) => candidate.id === id);
    if (card && revision > card.revision) Object.assign(card, { answer, revision, seen });
  }

  /**
   * Take the server's word for each card, but for those whose own news it may have missed: the
   * `unsent` ones, and any that change while `request` is on its way. Resolves to the reply.
   */
  async catchUp(request, unsent) {
    const before = new Map(this.cards.map((card) => [card.id, card.revision]));
    for (const item of unsent) before.delete(item.card);
    const reply = await request;
    for (const { id, answer, revision } of reply.cards) {
      const card = this.cards.find((candidate) => candidate.id === id);
      if (card && card.revision === before.get(id)) Object.assign(card, { answer, revision, seen: [] });
    }
    return reply;
  }
}
