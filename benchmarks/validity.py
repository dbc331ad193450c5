"""Does the scoreboard tell the truth? Simulates studies on real lists and checks its figures.

    python benchmarks/validity.py DATA

DATA holds ml-latest-small/, metadata.csv and tmdb-similar.csv. Prints the tables of docs/method.md,
and exits with 1 if a figure is out of bounds.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from designs import design_tables, write_second_version
from limits import cell, covers, rare, unbiased
from scipy.special import ndtr

from labelling.analysis.simulation.forecasting import forecast_study
from labelling.analysis.simulation.runs import run_studies
from labelling.analysis.simulation.shapes import Forecast
from labelling.analysis.simulation.world import World
from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.intervals import ALPHA
from labelling.analysis.stats.ruling import Ruling
from labelling.analysis.stats.stopping import Look

SIZES = (14, 100)
# The paper's order, in which cosine and content could not be told apart. Here they are equal.
TRUTH = {"tmdb": 0.7, "cf-cosine": 0.6, "cf-pearson": 0.35, "tfidf": 0.6}
EQUAL = {"Two": dict.fromkeys(["cf-cosine", "tfidf"], 0.6), "Four": dict.fromkeys(TRUTH, 0.6)}
# Gaps that these sizes find about half of the time, where a stricter test loses the most.
GAPS = {14: 0.06, 100: 0.025}
MOST_POWER_LOST = 0.03


@dataclass(frozen=True)
class Check:
    name: str
    measure: Callable[[Forecast], list[float]]
    form: str = "{:.1%}"
    holds: Callable[[float], bool] = lambda value: True


def of_models(key: str, scale: float = 1) -> Callable[[Forecast], list[float]]:
    return lambda forecast: [model[key] * scale for model in forecast["models"]]


def of_pairs(key: str, gap: float) -> Callable[[Forecast], list[float]]:
    return lambda f: [pair[key] for pair in f["pairs"] if abs(pair["true_difference"]) == gap]


CHECKS = [
    Check("Answers per study", lambda forecast: [forecast["mean_labels"]], "{:,.0f}"),
    Check("Bias, points", of_models("bias", 100), "{:+.2f}", unbiased),
    Check("Intervals that hold the truth", of_models("coverage"), holds=covers),
    Check("Interval width, points", of_models("interval_width", 100), "{:.1f}"),
    Check("Equal models called different", of_pairs("called_different", 0), holds=rare),
    Check("The same, uncorrected", of_pairs("called_different_uncorrected", 0), holds=rare),
    Check("A 10-point gap detected", of_pairs("called_different", 0.1)),
    Check("The same, by a single look", of_pairs("called_different_single_look", 0.1)),
    Check(
        "Every exposure within 24–26%",
        lambda forecast: [forecast["balanced_exposure"]],
        holds=lambda x: x >= 0.95,
    ),
]


def watch(world: World, size: int, repeats: int, seed: int) -> list[float]:
    """How often a look after every participant ever finds any model beating any other.

    By a single look's test, without a planned size, and with `size` planned.
    """
    runs = run_studies(world, list(range(1, size + 1)), repeats, seed)
    sizes = runs.sizes[:, None]
    tests = [holm(2 * ndtr(-abs(runs.scores[:, :, 0])))]
    tests += [
        Ruling(runs.question, runs.scores, Look(sizes, done)).p for done in (None, sizes / size)
    ]
    return [float((p < ALPHA).any(axis=(1, 2)).mean()) for p in tests]


def load_real_lists(data: Path, folder: Path) -> Callable[..., World]:
    import django
    from django.core.management import call_command

    django.setup()
    from labelling.studies.creating import choose_builds
    from labelling.studies.simulating import make_setting

    with redirect_stdout(sys.stderr):
        call_command("migrate", verbosity=0)
        call_command("import_movielens", str(data / "ml-latest-small"))
        call_command("import_metadata", str(data / "metadata.csv"))
        call_command("import_model", "tmdb", str(data / "tmdb-similar.csv"))
        call_command("build_models")
        call_command("import_model", "version-2", str(write_second_version(folder / "lists.csv")))
    return lambda truth, **design: make_setting(choose_builds(list(truth)), truth, **design).world


def paper_tables(
    pool: Executor, world_of: Callable[..., World], repeats: int, seed: int
) -> Iterator[list[list[str]]]:

    def forecast(truth: dict[str, float], size: int) -> Callable[[], Forecast]:
        options = {"participants": size, "repeats": repeats, "seed": seed}
        return pool.submit(forecast_study, world_of(truth), **options).result

    whole = [forecast(TRUTH, size) for size in SIZES]
    close = {n: forecast({"cf-cosine": 0.6, "tfidf": 0.6 - gap}, n) for n, gap in GAPS.items()}
    watched = {
        f"{name} equal models, {size} participants": pool.submit(
            watch, world_of(truth), size, repeats, seed
        )
        for name, truth in EQUAL.items()
        for size in SIZES
    }
    yield [
        ["", *(f"{size} participants" for size in SIZES)],
        *([c.name, *(cell(c.measure(f()), c.form, c.holds) for f in whole)] for c in CHECKS),
    ]
    rows = [["Power, two models", "A single look", "The planned look", "Lost"]]
    for size, result in close.items():
        [pair] = result()["pairs"]
        single, planned = pair["called_different_single_look"], pair["called_different"]
        lost = cell([single - planned], "{:.1%}", lambda x: x <= MOST_POWER_LOST)
        name = f"{GAPS[size] * 100:g} points apart, {size} participants"
        rows.append([name, f"{single:.1%}", f"{planned:.1%}", lost])
    yield rows
    rows = [["False wins when watching", "A single look's test", "No size", "Size planned"]]
    for name, future in watched.items():
        naive, *rates = future.result()
        rows.append([name, f"{naive:.1%}", *(cell([rate], "{:.1%}", rare) for rate in rates)])
    yield rows


PARTS = {"designs": design_tables, "paper": paper_tables}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=PARTS, help="the paper's design, or the other designs")
    parser.add_argument("--processes", type=int)
    arguments, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SIMLAB_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="similarity_lab.settings")
        os.environ.pop("DATABASE_URL", None)
        world_of = load_real_lists(arguments.data, Path(folder))
        print(f"Values per model are in the order {', '.join(TRUTH)}, unless a case names them.")
        with ProcessPoolExecutor(arguments.processes) as pool:
            for part in [arguments.only] if arguments.only else PARTS:
                for header, *rows in PARTS[part](pool, world_of, arguments.repeats, arguments.seed):
                    rule = ["---"] * len(header)
                    lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
                    print("", *lines, sep="\n", flush=True)
                    failed |= any("out of bounds" in line for line in lines)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
