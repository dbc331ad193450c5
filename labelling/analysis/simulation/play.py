"""One simulated study: fresh participants and movie difficulties, through the real dealing."""

from dataclasses import dataclass
from random import Random

import numpy as np

from labelling.analysis.dealing import PARTICIPANTS_PER_DECK, draw_deck, shuffled
from labelling.analysis.simulation.world import (
    DIFFICULTY,
    FIT,
    PAIR,
    QUIT,
    STRICTNESS,
    TASTE,
    WHIM,
    World,
)
from labelling.analysis.stats.counts import BLANK, NOT_SIMILAR, SIMILAR, SKIP, Array, tally_by_model


@dataclass(frozen=True)
class Played:
    """`participant` and `movie` have a row per task; the others, a row per card, as dealt."""

    participant: Array
    movie: Array  # a position in the world's movies
    task: Array
    position: Array
    pair: Array  # a row of the world's pairs
    answer: Array

    def counts(self, world: World) -> Array:
        """Shape (tasks, models, 3)."""
        given = self.answer != BLANK
        ranks = world.ranks[self.pair[given]]
        return tally_by_model(self.task[given], self.answer[given], ranks, len(self.movie))


def play(world: World, participants: int, rng: np.random.Generator) -> Played:
    participant, movie = _choose_movies(world, participants, rng)
    hands = _deal(world, movie, Random(int(rng.integers(2**63))))
    sizes = np.array([len(hand) for hand in hands])
    task, pair = np.repeat(np.arange(len(hands)), sizes), np.concatenate(hands)
    position = np.arange(len(task)) - (sizes.cumsum() - sizes)[task]
    answer = _answer(world, participant[task], pair, rng)
    stop = np.where(rng.random(len(sizes)) < QUIT, rng.integers(1, sizes), sizes)
    answer[position >= stop[task]] = BLANK
    return Played(participant, movie, task, position, pair, answer)


def _choose_movies(world: World, participants: int, rng: np.random.Generator) -> list[Array]:
    picker = np.repeat(np.arange(participants), rng.choice(world.picks, participants))
    picked = rng.choice(len(world.movies), len(picker), p=world.chances)
    first = np.sort(np.unique(picker * len(world.movies) + picked, return_index=True)[1])
    return [picker[first], picked[first]]


def _deal(world: World, movies: Array, rng: Random) -> list[list[int]]:
    decks: dict[int, list[int]] = {}
    uses = [0] * len(world.movies)
    hands = []
    for movie in movies.tolist():
        if uses[movie] % PARTICIPANTS_PER_DECK == 0:
            decks[movie] = [world.rows[movie][id] for id in draw_deck(world.pools[movie], rng)]
        uses[movie] += 1
        hands.append(shuffled(decks[movie], rng))
    return hands


def _answer(world: World, participant: Array, pair: Array, rng: np.random.Generator) -> Array:
    people, movies, models = participant.max() + 1, len(world.movies), world.ranks.shape[1]
    movie = world.movie[pair]
    leaning = (
        rng.normal(0, TASTE, (people, models))[participant]
        + rng.normal(0, FIT, (movies, models))[movie]
    )
    feeling = (
        world.appeal[pair]
        - rng.normal(0, STRICTNESS, people)[participant]
        - rng.normal(0, DIFFICULTY, movies)[movie]
        + (leaning * world.blend[pair]).sum(axis=1)
        + rng.normal(0, PAIR, len(world.appeal))[pair]
        + rng.normal(0, WHIM, len(pair))
    )
    skipped = rng.random(len(pair)) < world.skip_chance[pair]
    return np.where(skipped, SKIP, np.where(feeling > 0, SIMILAR, NOT_SIMILAR))
