"""Many simulated studies of one size: what the scoreboard would show, against the truth."""

from itertools import combinations
from typing import TypedDict

import numpy as np

from labelling.analysis.simulation.play import play
from labelling.analysis.simulation.world import World, true_precisions
from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import SIMILAR, SKIP, Array
from labelling.analysis.stats.intervals import ALPHA
from labelling.analysis.stats.stopping import Look
from models_catalog.progress import Progress, silent

BALANCE = 0.01


class ModelForecast(TypedDict):
    name: str
    true_precision: float
    bias: float | None
    coverage: float | None  # of the studies that got an interval
    interval_width: float | None


class PairForecast(TypedDict):
    a: str
    b: str
    true_difference: float
    called_different: float  # by the verdict: its power, or its error rate if there is no gap
    called_different_single_look: float  # with Holm's correction, but none for watching
    called_different_uncorrected: float


class Forecast(TypedDict):
    simulated: bool
    repeats: int
    participants: int
    mean_labels: float
    balanced_exposure: float  # studies with every model's share within `BALANCE` of even
    models: list[ModelForecast]
    pairs: list[PairForecast]


def forecast_study(
    world: World,
    names: list[str],
    *,
    participants: int,
    repeats: int,
    seed: int,
    progress: Progress = silent,
) -> Forecast:
    counts = np.zeros((repeats, len(names), 3))
    intervals = np.full((repeats, len(names), 2), np.nan)
    called = {pair: np.zeros(3) for pair in combinations(range(len(names)), 2)}
    labels = 0
    for repeat in range(repeats):
        progress("Simulating studies", repeat, repeats)
        played = play(world, participants, np.random.default_rng([seed, participants, repeat]))
        by_task = played.counts(world)
        precisions = Precisions(played.participant, played.movie, by_task)
        counts[repeat] = by_task.sum(axis=0)
        intervals[repeat] = [precisions.interval(m) or [np.nan] * 2 for m in range(len(names))]
        differences = precisions.differences()
        p_values = [pair.p for pair in differences.values()]
        deciding = Look(participants, progress=1).adjusted(differences.values())
        for (a, b), *tests in zip(differences, deciding, holm(p_values), p_values, strict=True):
            called[min(a, b), max(a, b)] += np.array(tests) < ALPHA
        labels += int((played.answer <= SKIP).sum())
    truth = true_precisions(world).round(6)
    shares = counts.sum(axis=2) / counts.sum(axis=(1, 2))[:, None]
    return {
        "simulated": True,
        "repeats": repeats,
        "participants": participants,
        "mean_labels": labels / repeats,
        "balanced_exposure": float((abs(shares - 1 / len(names)) <= BALANCE).all(axis=1).mean()),
        "models": [
            _model_forecast(name, float(truth[model]), counts[:, model], intervals[:, model])
            for model, name in enumerate(names)
        ],
        "pairs": [
            {
                "a": names[a],
                "b": names[b],
                "true_difference": round(float(truth[a] - truth[b]), 6),
                "called_different": float(deciding / repeats),
                "called_different_single_look": float(single / repeats),
                "called_different_uncorrected": float(uncorrected / repeats),
            }
            for (a, b), (deciding, single, uncorrected) in called.items()
        ],
    }


def _model_forecast(name: str, truth: float, counts: Array, intervals: Array) -> ModelForecast:
    counts = counts[counts[:, :SKIP].any(axis=1)]
    low, high = intervals[~np.isnan(intervals[:, 0])].T
    return {
        "name": name,
        "true_precision": truth,
        "bias": _mean(counts[:, SIMILAR] / counts[:, :SKIP].sum(axis=1) - truth),
        "coverage": _mean((low <= truth) & (truth <= high)),
        "interval_width": _mean(high - low),
    }


def _mean(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None
