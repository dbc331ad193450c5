"""Many simulated studies, each played on without stopping and measured at every look.

Dealing never depends on the planned size, so one set of runs tells what any size would give.
"""

from dataclasses import dataclass

import numpy as np

from labelling.analysis.plan import GROWTH
from labelling.analysis.simulation.play import Simulation
from labelling.analysis.simulation.world import World
from labelling.analysis.stats.counts import MIN_CLUSTERS, Array
from labelling.analysis.stats.ruling import Question, Ruling
from labelling.analysis.stats.stopping import Look
from models_catalog.progress import Progress, silent


@dataclass(frozen=True)
class Runs:
    """Every array but `sizes` starts with (studies, looks)."""

    question: Question
    sizes: Array
    labels: Array
    exposure: Array  # (…, models)
    estimates: Array  # (…, models); NaN for a model without an answer
    intervals: Array  # (…, models, 2); NaN where there is none
    scores: Array  # (…, 3, pairs)
    gaps: Array  # (…, 3, pairs): each difference's estimate, standard error and degrees of freedom

    def ending(self, look: int) -> tuple[Array, Ruling]:
        """The look at which each study concludes, if `look` is the planned one, and its ruling."""
        sizes, studies = self.sizes[: look + 1, None], np.arange(len(self.labels))
        last = np.full(len(studies), look)
        if self.question.stops_early:
            known = Ruling(
                self.question, self.scores[:, : look + 1], Look(sizes, sizes / sizes[-1])
            )
            last = np.where(known.known.any(axis=1), known.known.argmax(axis=1), look)
        at_last = Look(sizes[last], sizes[last] / sizes[-1])
        return last, Ruling(self.question, self.scores[studies, last], at_last)


def looks_until(participants: int, since: int = MIN_CLUSTERS) -> list[int]:
    sizes = [min(since, participants)]
    while sizes[-1] < participants:
        sizes.append(min(sizes[-1] + max(int(sizes[-1] * GROWTH), 1), participants))
    return sizes


def run_studies(
    world: World, sizes: list[int], repeats: int, seed: int, progress: Progress = silent
) -> Runs:
    question, shape = world.question, (repeats, len(sizes))
    labels = np.zeros(shape)
    exposure, estimates = np.zeros((2, *shape, question.models))
    intervals = np.full((*shape, question.models, 2), np.nan)
    scores, gaps = np.zeros((2, *shape, 3, len(question.pairs)))
    for repeat in range(repeats):
        progress("Simulating studies", repeat, repeats)
        study = Simulation(world, np.random.default_rng([seed, repeat]))
        for look, size in enumerate(sizes):
            study.grow(size)
            at = repeat, look
            precisions, gaps[at], scores[at] = study.look()
            labels[at], exposure[at] = study.labels, study.tasks.counts.sum(axis=(0, 2))
            for model in range(question.models):
                estimates[at][model] = precisions.estimate(model)
                intervals[at][model] = precisions.interval(model)
    return Runs(question, np.array(sizes), labels, exposure, estimates, intervals, scores, gaps)
