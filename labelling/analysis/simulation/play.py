"""One simulated study, through the real choosing, dealing and estimates."""

from dataclasses import dataclass
from random import Random

import numpy as np

from labelling.analysis.choosing import OFFER_SIZES, next_offer, repeats_in
from labelling.analysis.dealing import draw_deck, is_reused, shuffled, weights_of
from labelling.analysis.plan import FREE
from labelling.analysis.simulation.budget import QUIT
from labelling.analysis.simulation.world import World
from labelling.analysis.stats.assisting import Corrections
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import (
    BLANK,
    NOT_SIMILAR,
    SIMILAR,
    SKIP,
    Array,
    Table,
    sum_by,
    tally_by_model,
)


@dataclass(frozen=True)
class Tasks(Table):
    participant: Array
    movie: Array  # a position in the world's movies
    counts: Array  # (tasks, models, 3)
    mass: Array  # the same, weighted


@dataclass(frozen=True)
class Cards(Table):
    task: Array
    position: Array
    pair: Array  # a row of the world's pairs
    chance: Array
    answer: Array


class Simulation:
    """Fresh participants and movie difficulties. `grow` lets more people play."""

    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self.world, self._rng, self._dealer = world, rng, Random(int(rng.integers(2**63)))
        spreads, movies, models = world.spreads, len(world.movies), world.question.models
        fit = rng.normal(0, spreads.fit, (movies, models))[world.movie]
        self._appeal = (
            world.appeal
            - rng.normal(0, spreads.difficulty, movies)[world.movie]
            + np.einsum("ij,ij->i", fit, world.blend)
            + rng.normal(0, spreads.pair, len(world.appeal))
        )
        self._excess = self._predict() if world.judge else None
        self._played = np.zeros(movies, np.int64)
        self._decks: dict[int, tuple[dict[int, float], int]] = {}
        self._cards: list[Cards] = []
        self._corrections: Corrections | None = None
        empty = np.zeros((0, models, 3), np.int64)
        self.tasks = Tasks(np.zeros(0, np.int64), np.zeros(0, np.int64), empty, empty)
        self.participants = self.labels = 0
        self.contenders = list(range(models)) if world.question.stops_early else None

    @property
    def cards(self) -> Cards:
        return sum(self._cards[1:], self._cards[0])

    def grow(self, participants: int) -> None:
        world, rng, first = self.world, self._rng, self.participants
        person, movie, hands = self._deal(participants - first)
        sizes = np.array([len(hand) for hand in hands])
        task = np.repeat(np.arange(len(hands)), sizes)
        pair, chance = map(np.array, zip(*(card for hand in hands for card in hand), strict=True))
        position = np.arange(len(task)) - (sizes.cumsum() - sizes)[task]
        answer = self._answer(person[task], pair)
        quits = (rng.random(len(sizes)) < QUIT) & (sizes > 1)
        stop = np.where(quits, rng.integers(1, np.maximum(sizes, 2)), sizes)
        answer[position >= stop[task]] = BLANK
        cards = Cards(task + len(self.tasks), position, pair, chance, answer)
        self._cards.append(cards)

        task, cards = task[answer != BLANK], cards.take(answer != BLANK)
        ranks, weight = world.ranks[cards.pair], np.ones(len(cards))
        mass = counts = tally_by_model(task, cards.answer, ranks, len(hands))
        if world.question.stops_early:
            weight = weights_of(cards.chance, world.depth[movie][task])
            mass = tally_by_model(task, cards.answer, ranks, len(hands), weight)
        if self._excess is not None:
            weights, excess = weight[:, None] * (ranks > 0), self._excess[cards.pair]
            more = Corrections.of(task, cards.answer, weights, excess, len(hands))
            self._corrections = self._corrections + more if self._corrections else more
        self.tasks += Tasks(person + first, movie, counts, mass)
        self.participants, self.labels = participants, self.labels + len(cards)

    def look(self) -> tuple[Precisions, Array, Array]:
        """The estimates, gaps and scores so far, which steer the next decks."""
        tasks, question = self.tasks, self.world.question
        mass = self._corrections.applied_to(tasks.mass) if self._corrections else tasks.mass
        precisions = Precisions(tasks.participant, tasks.movie, mass)
        gaps = question.gaps(precisions.differences())
        scores = question.scores(gaps)
        if question.stops_early:
            self.contenders = question.contenders(scores)
        return precisions, gaps, scores

    def _deal(self, people: int) -> tuple[Array, Array, list[list[tuple[int, float]]]]:
        persons, movies, hands = [], [], []
        for person, picks in enumerate(self._rng.choice(self.world.picks, people).tolist()):
            own: list[int] = []
            for _ in range(picks):
                if (movie := self._choose(own)) not in own:
                    own.append(movie)
                    deck, rows = self._deck(movie), self.world.rows[movie]
                    hands.append([(rows[id], deck[id]) for id in shuffled(deck, self._dealer)])
                    self._played[movie] += 1
            persons += [person] * len(own)
            movies += own
        return np.array(persons), np.array(movies), hands

    def _choose(self, own: list[int]) -> int:
        """Even within an offer, people go for the better-known movie."""
        world = self.world
        if world.choice == FREE:
            return int(world.cumulative.searchsorted(self._dealer.random() * world.cumulative[-1]))
        free = np.ones(len(self._played), bool)
        free[own] = False
        offer = next_offer(self._played, free, OFFER_SIZES[world.choice], 0, self._dealer) or own
        return self._dealer.choices(offer, world.fame[offer].tolist())[0]

    def _deck(self, movie: int) -> dict[int, float]:
        deck, uses = self._decks.get(movie, ({}, 0))
        if not is_reused(uses, self.contenders, lambda: repeats_in(self._played)):
            deck, uses = draw_deck(self.world.pools[movie], self._dealer, self.contenders), 0
        self._decks[movie] = deck, uses + 1
        return deck

    def _answer(self, person: Array, pair: Array) -> Array:
        world, rng, people = self.world, self._rng, person.max() + 1
        taste = rng.normal(0, world.spreads.taste, (people, world.question.models))[person]
        feeling = (
            self._appeal[pair]
            - rng.normal(0, world.spreads.strictness, people)[person]
            + (taste * world.blend[pair]).sum(axis=1)
            + rng.normal(0, world.spreads.whim, len(pair))
        )
        skipped = rng.random(len(pair)) < world.skip_chance[pair]
        return np.where(skipped, SKIP, np.where(feeling > 0, SIMILAR, NOT_SIMILAR))

    def _predict(self) -> Array:
        """(pairs, models): the judge's prediction, less its mean over each model's list."""
        world, listed = self.world, self.world.ranks > 0
        assert world.judge
        seen = self._appeal + self._rng.normal(0, world.judge.noise, len(self._appeal))
        prediction = 1 / (1 + np.exp(-seen - world.judge.favour * listed[:, -1]))[:, None]
        means = sum_by(world.movie, prediction * listed) / world.depth[:, None]
        return np.asarray(prediction - means[world.movie])
