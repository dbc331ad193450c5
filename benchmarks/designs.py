"""Part of the validity benchmark: what the other designs save, and whether they stay right."""

import csv
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from limits import cell, covers, rare, unbiased

from labelling.analysis.simulation.forecasting import (
    forecast,
    search_sizes,
)
from labelling.analysis.simulation.runs import looks_until, run_studies
from labelling.analysis.simulation.shapes import Forecast
from labelling.analysis.simulation.world import Judge, Spreads, World, true_precisions

TASKS, POWER, REPLACED = 4, 0.8, 6
# The planned size of the studies that have no right winner.
NULL_SIZE = 60


class Case(NamedTuple):
    truth: dict[str, float]
    design: dict[str, Any]
    least_saving: float = 0


VERSIONS, BEST = {"challenger": "version-2"}, {"goal": "best"}
CASES = {
    "Two versions, 2 points apart": Case({"cf-cosine": 0.6, "version-2": 0.62}, VERSIONS, 3),
    "Two unrelated, 5 points apart": Case(
        {"cf-cosine": 0.55, "tfidf": 0.6}, {"challenger": "tfidf"}, 1.5
    ),
    "Best of four": Case(
        {"tmdb": 0.65, "cf-pearson": 0.35, "tfidf": 0.5, "cf-cosine": 0.6}, BEST, 2
    ),
}
NULLS = {
    "Two equal versions": Case({"cf-cosine": 0.6, "version-2": 0.6}, VERSIONS),
    "A challenger that trails by its margin": Case(
        {"cf-cosine": 0.6, "tfidf": 0.56}, {"challenger": "tfidf", "margin": 4}
    ),
    "Best of four, with two equal leaders": Case(
        {"tmdb": 0.65, "cf-pearson": 0.35, "tfidf": 0.5, "cf-cosine": 0.65}, BEST
    ),
}
# The judge favours the last model of each case.
WORLDS: dict[str, dict[str, Any]] = {
    "The usual population": {},
    "Strong tastes, alike movies": {
        "spreads": Spreads(strictness=0.8, difficulty=0.2, taste=0.3, fit=0.15, pair=0.4, whim=0.9)
    },
    "A judge that favours one model": {"judge": Judge(favour=0.5)},
}


def write_second_version(path: Path) -> Path:
    """cf-cosine's lists, each with six of its twenty places given to tfidf's candidates."""
    from models_catalog.similarity.builds import load_lists, newest_build

    old, other = (load_lists(newest_build(name)) for name in ("cf-cosine", "tfidf"))
    rng, rows = Random(0), [("movie_id", "candidate_id", "rank")]
    for movie in old.movie_ids[old.lengths == 20].tolist():
        ids = [id for id, _ in old.of(movie)]
        news = [id for id, _ in other.of(movie) if id not in ids]
        for place, id in zip(rng.sample(range(20), REPLACED), news, strict=False):
            ids[place] = id
        rows += [(movie, id, rank) for rank, id in enumerate(ids, start=1)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def solve(world: World, repeats: int, seed: int) -> tuple[Forecast, list[float], float]:
    """Also in points: the models' bias at the planned size, and the gap's after an early stop."""
    runs, look = search_sizes(world, POWER, repeats, seed)
    truth, (last, _) = true_precisions(world), runs.ending(look)
    gaps = truth @ world.question.sides
    closest, early = abs(gaps).argmin(), np.flatnonzero(last < look)
    errors = (runs.gaps[early, last[early], 0, closest] - gaps[closest]) * np.sign(gaps[closest])
    planned = (runs.estimates[:, look].mean(axis=0) - truth) * 100
    return forecast(world, runs, look), planned.tolist(), errors.mean() * 100 if len(early) else 0


def false_claims(world: World, repeats: int, seed: int) -> tuple[float, Forecast]:
    """With a margin, how often the challenger is called no worse; else, how often one wins."""
    runs = run_studies(world, looks_until(NULL_SIZE), repeats, seed)
    _, ruling = runs.ending(len(runs.sizes) - 1)
    wrong = ruling.no_worse if world.question.margin else ruling.winner >= 0
    return float(wrong.mean()), forecast(world, runs, len(runs.sizes) - 1)


def design_tables(
    pool: Executor, world_of: Callable[..., World], repeats: int, seed: int
) -> Iterator[list[list[str]]]:
    papers: dict[str, Any] = {}
    for title, traits in WORLDS.items():

        def world(case: Case, traits: dict[str, Any] = traits) -> World:
            return world_of(case.truth, tasks=TASKS, **traits, **case.design)

        if "judge" not in traits:
            papers[title] = {
                name: pool.submit(paper_answers, world(case._replace(design={})), repeats, seed)
                for name, case in CASES.items()
            }
        baseline = papers.get(title, next(iter(papers.values())))
        solved = {n: pool.submit(solve, world(case), repeats, seed) for n, case in CASES.items()}
        nulls = {n: pool.submit(false_claims, world(c), repeats, seed) for n, c in NULLS.items()}
        columns = [
            _column(
                baseline[name].result(), *solved[name].result(), 0 if traits else c.least_saving
            )
            for name, c in CASES.items()
        ]
        yield [[title, *CASES], *([row, *(c[row] for c in columns)] for row in columns[0])]
        rows = [["No right winner", "False claims", "Models' intervals hold", "Gaps' hold"]]
        for name, future in nulls.items():
            rate, result = future.result()
            rows.append([name, cell([rate], "{:.1%}", rare), *_coverages(result)])
        yield rows


def paper_answers(world: World, repeats: int, seed: int) -> float:
    """Between the two sizes that bracket the power, since it is one look and needs no others."""
    rough = search_sizes(world, POWER, repeats // 10, seed)
    size = int(rough[0].sizes[rough[1]])
    runs = run_studies(world, [round(size * x) for x in (0.75, 0.9, 1, 1.1, 1.25)], repeats, seed)
    curve = forecast(world, runs, 0)["curve"]
    powers = [point["power"] for point in curve]
    assert powers[0] < POWER < powers[-1], powers
    return float(np.interp(POWER, powers, [point["mean_labels"] for point in curve]))


def _column(
    paper: float, result: Forecast, planned: list[float], early: float, least: float
) -> dict[str, str]:
    models, gaps = _coverages(result)
    ended = max((model["bias"] for model in result["models"]), key=abs)
    return {
        "Answers, the paper's design": f"{paper:,.0f}",
        "Answers, this design": f"{result['mean_labels']:,.0f}",
        "Times fewer": cell([paper / result["mean_labels"]], "{:.2f}", lambda x: x >= least),
        "Planned participants": f"{result['participants']}",
        "Stopped early": f"{result['stopped_early']:.0%}",
        "Largest bias at the planned size, points": cell(
            [max(planned, key=abs)], "{:+.2f}", unbiased
        ),
        "The same at the conclusion": f"{ended * 100:+.2f}",
        "Bias of the closest gap after an early stop": f"{early:+.2f}",
        "Models' intervals hold": models,
        "Gaps' intervals hold": gaps,
    }


def _coverages(result: Forecast) -> list[str]:
    """The least and the most, at the conclusion."""
    models, gaps = ([row["coverage"] for row in result[kind]] for kind in ("models", "pairs"))
    return [
        cell(sorted({min(models), max(models)}), "{:.1%}", covers),
        # A gap's interval must hold at every look at once, so at any one it errs on the safe side.
        cell(sorted({min(gaps), max(gaps)}), "{:.1%}", lambda rate: rate >= 0.93),
    ]
