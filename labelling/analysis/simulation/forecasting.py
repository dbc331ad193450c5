"""What simulated studies of one size would show, against the truth, and the size to plan."""

import numpy as np
from scipy.special import ndtr

from labelling.analysis.simulation.runs import Runs, looks_until, run_studies
from labelling.analysis.simulation.shapes import CurvePoint, Forecast, ModelForecast, PairForecast
from labelling.analysis.simulation.world import World, true_precisions
from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.intervals import ALPHA
from labelling.analysis.stats.ruling import Ruling, normal_score
from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent

BALANCE = 0.01
# The search for a size starts here, and doubles up to the largest.
FIRST_GUESS, LARGEST_STUDY = 40, 2560
SCOUTS = 60


def forecast_study(
    world: World, *, participants: int, repeats: int, seed: int, progress: Progress = silent
) -> Forecast:
    sizes = looks_until(participants) if world.question.stops_early else [participants]
    return forecast(world, run_studies(world, sizes, repeats, seed, progress), len(sizes) - 1)


def solve_size(
    world: World, *, power: float, repeats: int, seed: int, progress: Progress = silent
) -> Forecast:
    """For the smallest planned size that gives the right answer this often."""
    return forecast(world, *search_sizes(world, power, repeats, seed, progress))


def search_sizes(
    world: World, power: float, repeats: int, seed: int, progress: Progress = silent
) -> tuple[Runs, int]:
    """Studies that go far enough, and the first of their looks that has this power."""
    size, studies = FIRST_GUESS, min(SCOUTS, repeats)
    while size <= LARGEST_STUDY:
        runs = run_studies(world, looks_until(size), studies, seed, progress)
        powers = [point["power"] for point in _curve(world, runs)]
        if powers[-1] is None:
            raise InputError("No size can tell equal models apart. Set precisions that differ.")
        enough = [look for look, found in enumerate(powers) if (found or 0) >= power]
        if enough and studies == repeats:
            return runs, enough[0]
        # A few studies find the neighbourhood, so that the many need not go far beyond it.
        if enough:
            size, studies = min(int(runs.sizes[enough[0]] * 1.35), LARGEST_STUDY), repeats
        else:
            size = size * 2 if studies < repeats else size * 3 // 2
    raise InputError(
        f"Even {LARGEST_STUDY:,} participants fall short of that power. Plan for a wider gap, or "
        "give the study a larger population."
    )


def forecast(world: World, runs: Runs, look: int) -> Forecast:
    truth, (last, ruling) = true_precisions(world).round(6), runs.ending(look)
    at = np.arange(len(last)), last
    shares = runs.exposure[at] / runs.exposure[at].sum(axis=1, keepdims=True)
    curve = _curve(world, runs)
    return {
        "simulated": True,
        "repeats": len(last),
        **curve[look],
        "stopped_early": float((last < look).mean()),
        "balanced_exposure": float((abs(shares - 1 / len(truth)) <= BALANCE).all(axis=1).mean()),
        "models": [
            _model(name, float(truth[m]), runs.estimates[at][:, m], runs.intervals[at][:, m])
            for m, name in enumerate(world.names)
        ],
        "pairs": _pairs(world, ruling, runs.gaps[at]),
        "curve": curve,
    }


def _curve(world: World, runs: Runs) -> list[CurvePoint]:
    truth, points = true_precisions(world).round(6), []
    for look, size in enumerate(runs.sizes.tolist()):
        last, ruling = runs.ending(look)
        right = _right(truth, ruling)
        points.append(
            CurvePoint(
                participants=size,
                power=None if right is None else float(right.mean()),
                mean_participants=float(runs.sizes[last].mean()),
                mean_labels=float(runs.labels[np.arange(len(last)), last].mean()),
            )
        )
    return points


def _right(truth: Array, ruling: Ruling) -> Array | None:
    """Whether each study answered its question as the truth does, if that has an answer."""
    question = ruling.question
    if question.challenger is None:
        has_best = len(truth) > 1 and (truth == truth.max()).sum() == 1
        return ruling.winner == truth.argmax() if has_best else None
    gaps = (truth @ question.sides).round(6)
    if question.margin:
        each = np.where(gaps > -question.margin, ruling.no_worse, ruling.lead < 0)
        return np.asarray(np.where(gaps >= question.margin, ruling.lead > 0, each).all(axis=1))
    return np.asarray((ruling.lead == np.sign(gaps)).all(axis=1)) if gaps.all() else None


def _model(name: str, truth: float, estimates: Array, intervals: Array) -> ModelForecast:
    low, high = intervals[~np.isnan(intervals[:, 0])].T
    return {
        "name": name,
        "true_precision": truth,
        "bias": _mean(estimates - truth),
        "coverage": _mean((low <= truth) & (truth <= high)),
        "interval_width": _mean(high - low),
    }


def _pairs(world: World, ruling: Ruling, gaps: Array) -> list[PairForecast]:
    truth = true_precisions(world) @ world.question.sides
    gap, error, df = gaps.transpose(1, 0, 2)
    held = ruling.look.p(abs(normal_score((gap - truth) / error, df))) >= ALPHA
    single = 2 * ndtr(-abs(ruling.scores[:, 0]))
    return [
        {
            "a": world.names[a],
            "b": world.names[b],
            "true_difference": round(float(truth[n]), 6) + 0,
            "called_different": float((ruling.lead[:, n] != 0).mean()),
            "called_different_single_look": float((holm(single)[:, n] < ALPHA).mean()),
            "called_different_uncorrected": float((single[:, n] < ALPHA).mean()),
            "called_no_worse": _mean(ruling.no_worse[:, n]) if world.question.margin else None,
            "bias": _mean(gap[:, n] - truth[n]),
            "coverage": _mean(held[~np.isnan(gap[:, n]), n]),
        }
        for n, (a, b) in enumerate(world.question.pairs)
    ]


def _mean(values: Array) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None
