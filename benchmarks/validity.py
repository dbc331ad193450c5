"""Does the scoreboard tell the truth? Simulates studies on real lists and checks its figures.

    python benchmarks/validity.py DATA

DATA holds ml-latest-small/, metadata.csv and tmdb-similar.csv. Prints the table of docs/method.md
and exits with 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from labelling.analysis.simulation.planning import Plan

SIZES = (14, 100)
# The paper's order, in which cosine and content could not be told apart. Here they are equal.
TRUTH = {"tmdb": 0.7, "cf-cosine": 0.6, "cf-pearson": 0.35, "tfidf": 0.6}


@dataclass(frozen=True)
class Check:
    name: str
    measure: Callable[["Plan"], list[float]]
    form: str = "{:.1%}"
    target: str = ""
    holds: Callable[[float], bool] = lambda value: True


def of_models(key: str, scale: float = 1) -> Callable[["Plan"], list[float]]:
    return lambda plan: [model[key] * scale for model in plan["models"]]


def of_pairs(key: str, gap: float) -> Callable[["Plan"], list[float]]:
    return lambda plan: [pair[key] for pair in plan["pairs"] if abs(pair["true_difference"]) == gap]


CHECKS = [
    Check("Answers per study", lambda plan: [plan["mean_labels"]], "{:,.0f}"),
    Check("Bias, points", of_models("bias", 100), "{:+.2f}", "under 1", lambda x: abs(x) < 1),
    Check(
        "Intervals that hold the truth",
        of_models("coverage"),
        target="93–98%",
        holds=lambda x: 0.93 <= x <= 0.98,
    ),
    Check("Interval width, points", of_models("interval_width", 100), "{:.1f}"),
    Check(
        "Equal models called different",
        of_pairs("called_different", 0),
        target="at most 6%",
        holds=lambda x: x <= 0.06,
    ),
    Check(
        "The same, before Holm's correction",
        of_pairs("called_different_uncorrected", 0),
        target="at most 6%",
        holds=lambda x: x <= 0.06,
    ),
    Check("A 10-point gap detected", of_pairs("called_different", 0.1)),
    Check(
        "Every exposure within 24–26%",
        lambda plan: [plan["balanced_exposure"]],
        target="at least 95%",
        holds=lambda x: x >= 0.95,
    ),
]


def simulate(data: Path, repeats: int, seed: int) -> list["Plan"]:
    import django
    from django.core.management import call_command

    django.setup()
    from labelling.analysis.simulation.planning import plan_study
    from labelling.studies.creating import choose_builds
    from labelling.studies.simulating import make_setting
    from models_catalog.progress import terminal_progress

    with redirect_stdout(sys.stderr):
        call_command("migrate", verbosity=0)
        call_command("import_movielens", str(data / "ml-latest-small"))
        call_command("import_metadata", str(data / "metadata.csv"))
        call_command("import_model", "tmdb", str(data / "tmdb-similar.csv"))
        call_command("build_models")
    names = list(TRUTH)
    world = make_setting(choose_builds(names), TRUTH).world
    with terminal_progress() as progress:
        options = {"repeats": repeats, "seed": seed, "progress": progress}
        return [plan_study(world, names, participants=size, **options) for size in SIZES]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SIMLAB_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="similarity_lab.settings")
        os.environ.pop("DATABASE_URL", None)
        plans = simulate(arguments.data, arguments.repeats, arguments.seed)

    print(f"Values per model are in the order {', '.join(TRUTH)}.\n")
    print("| | Target |", " | ".join(f"{size} participants" for size in SIZES), "|")
    print("|---|---|" + "---|" * len(SIZES))
    missed = False
    for check in CHECKS:
        cells = []
        for values in map(check.measure, plans):
            met = all(map(check.holds, values))
            missed |= not met
            cells.append(", ".join(map(check.form.format, values)) + ("" if met else " (missed)"))
        print(f"| {check.name} | {check.target} |", " | ".join(cells), "|")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
