"""How much people and movies vary, and how fast people answer, as a pilot's labels show it.

Two answers covary by what they share: a participant, a task or a pair, and more so if one model
proposed both. Each covariance is turned into the correlation of the normal feelings behind the
answers, and the differences between those correlations are the variances of `Spreads`.
"""

from dataclasses import astuple, dataclass

import numpy as np
from scipy.special import ndtri

from labelling.analysis.report.wording import counted
from labelling.analysis.scored import Scored
from labelling.analysis.simulation.world import Spreads
from labelling.analysis.stats.counts import SIMILAR, SKIP, Array, number_pairs, sum_by
from models_catalog.errors import InputError
from models_catalog.wording import Noun

LEAST_PEOPLE, LEAST_MOVIES, LEAST_ANSWERS = 10, 20, 500
# With fewer people, a variance between them is off by over a quarter in a third of pilots.
ENOUGH_PEOPLE = 30
# With fewer repeats, a pair's own appeal cannot be told from a whim.
LEAST_REPEATS = 50


@dataclass(frozen=True)
class Pilot:
    spreads: Spreads
    people: int  # with two tasks or more
    seconds_per_answer: float | None  # None where no task was timed

    @property
    def is_rough(self) -> bool:
        return self.people < ENOUGH_PEOPLE


def measure_pilot(scored: Scored, noun: Noun) -> Pilot:
    tasks, labels = scored.table.tasks, scored.deciding.labels
    labels = labels.take((labels.answer != SKIP) & labels.ranks.any(axis=1))
    played = tasks.take(np.unique(labels.task))
    people, movies = int((np.bincount(played.judge) > 1).sum()), len(np.unique(played.movie))
    if len(scored.table.models) < 2:
        raise InputError("A pilot with one model cannot show how people differ between models.")
    if people < LEAST_PEOPLE or movies < LEAST_MOVIES or len(labels) < LEAST_ANSWERS:
        raise InputError(
            f"The pilot is too small to plan from: it has {counted(people, 'participant')} with "
            f"two tasks or more, {counted(movies, noun.that_is('chosen'))} and "
            f"{counted(len(labels), 'answer')} that can decide, skips aside. It takes "
            f"{LEAST_PEOPLE}, {LEAST_MOVIES} and {LEAST_ANSWERS}."
        )
    if np.ptp(labels.answer) == 0:
        raise InputError("Every answer in the pilot is the same, so it shows no variances.")
    person, movie = tasks.judge[labels.task], tasks.movie[labels.task]
    spreads = estimate_spreads(person, movie, labels.candidate, labels.ranks, labels.answer)
    timed = scored.tasks.take((scored.tasks.started > 0) & (scored.tasks.last_answer > 0))
    # The median, as some leave a task open over a break.
    paces = (timed.last_answer - timed.started) / timed.answers / 1000
    return Pilot(spreads, people, float(np.median(paces)) if len(paces) else None)


def estimate_spreads(
    person: Array, movie: Array, candidate: Array, ranks: Array, answer: Array
) -> Spreads:
    """From answers other than skips. Only ratios can be known, so the total stays the default's."""
    proposers = (ranks > 0).sum(axis=1)
    blend, similar = (ranks > 0) / proposers[:, None], answer == SIMILAR
    features = np.column_stack([blend, proposers, np.where(ranks > 0, ranks, 255).min(axis=1)])
    expected = features @ np.linalg.lstsq(features, similar.astype(float))[0]
    appeal = ndtri(expected.clip(0.02, 0.98))
    density = np.exp(-(appeal**2) / 2) / np.sqrt(2 * np.pi)

    pair = number_pairs(movie, candidate)[1]
    groups = np.zeros_like(person), person, movie, number_pairs(person, movie)[1], pair
    everyone, by_person, by_movie, by_task, by_pair = (
        _moments(group, similar - expected, density, blend) for group in groups
    )
    # Fitting the means pulls every covariance down by as much as it does that of strangers.
    floor = _covariances(everyone - by_person - by_movie + by_task)
    of_person, of_task = (
        _correlation(_covariances(moments) - floor, appeal.mean() ** 2)
        for moments in (by_person - by_task, by_task)
    )
    strictness, taste = np.diff(of_person, prepend=0).clip(0)
    difficulty, fit = (np.diff(of_task, prepend=0) - [strictness, taste]).clip(0)

    usual, alone = Spreads(), (blend**2).sum(axis=1).mean()
    rest = max(1 - strictness - difficulty - (taste + fit) * alone, 0.01)
    shared = rest * usual.pair**2 / (usual.pair**2 + usual.whim**2)
    if len(pair) - len(np.unique(pair)) >= LEAST_REPEATS:
        of_pair = _correlation(by_pair[0, 2] / by_pair[0, 0] - floor[1], (appeal**2).mean())
        shared = np.clip(of_pair - difficulty - fit * alone, 0, rest)
    variances = np.array([strictness, difficulty, taste, fit, shared, rest - shared])
    scale = np.square(astuple(usual)).sum() / variances.sum()
    return Spreads(*np.sqrt(variances * scale).round(3).tolist())


def _moments(group: Array, residual: Array, density: Array, blend: Array) -> Array:
    """The equations of a line: two answers' covariance, by how far they share a model.

    They are sums over every two answers in a group, found as a square of sums less the squares.
    """
    group = np.unique(group, return_inverse=True)[1]

    def products(weight: Array, columns: Array) -> float:
        values = weight[:, None] * columns
        return float(np.square(sum_by(group, values)).sum() - np.square(values).sum())

    ones, overlap = np.ones((len(group), 1)), products(density, blend)
    squared = sum(products(density * share, blend) for share in blend.T)
    return np.array(
        [
            [products(density, ones), overlap, products(residual, ones)],
            [overlap, squared, products(residual, blend)],
        ]
    )


def _covariances(moments: Array) -> Array:
    """Of answers on different models' pairs, and on one model's, in units of their densities."""
    return np.asarray(np.linalg.lstsq(moments[:, :2], moments[:, 2])[0].cumsum())


def _correlation(covariance: Array, appeal_squared: float) -> Array:
    """The tetrachoric one. A covariance grows with it by the bivariate normal density."""
    steps, width = np.linspace(-0.5, 0.99, 1491, retstep=True)
    grown = (np.exp(appeal_squared * steps / (1 + steps)) / np.sqrt(1 - steps**2)).cumsum() * width
    return np.asarray(np.interp(covariance, grown - np.interp(0, steps, grown), steps))
