"""Top-20 lists from synthetic ratings: first with the matrix in memory, then as whole commands."""

import subprocess
from pathlib import Path

from benchmarks.speed.bench import Bench, Cost, require, timed
from benchmarks.speed.releases import ML_20M, release
from benchmarks.speed.table import Row, at_most, faster, markdown, plain, within
from tests.installation import ROOT

OURS, FIRST_RUN = "Similarity Lab", "Similarity Lab, first run"


def run(bench: Bench) -> str:
    folder = release(bench, *bench.size(ML_20M, (300_000, 3000)))
    printed = _in_memory(bench, folder)
    cosine, pearson = (_costs(printed, model) for model in ("cf-cosine", "cf-pearson"))
    peer = min(cosine.keys() - {OURS, FIRST_RUN}, key=lambda name: cosine[name].seconds)
    fastest, scipy = cosine[peer].seconds, pearson["scipy"].seconds
    rows = [
        faster("Cosine", cosine[OURS].seconds, "s", peer, fastest, 3),
        at_most("Cosine, peak memory", cosine[OURS].megabytes, "MB", 1500),
        faster("Pearson", pearson[OURS].seconds, "s", "SciPy", scipy, 25),
        faster("Pearson", pearson[OURS].seconds, "s", f"{peer}'s cosine", fastest, 1),
        *_whole_commands(bench, folder, cosine["similaripy"].seconds),
    ]
    return f"{markdown(rows)}\n\n{printed.strip()}"


def _in_memory(bench: Bench, folder: Path) -> str:
    command = [str(bench.python_with("models")), "-m", "benchmarks.model_builds", str(folder)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    require(done.returncode == 0, done.stdout + done.stderr)
    return done.stdout


def _costs(printed: str, model: str) -> dict[str, Cost]:
    lines = [line.split(" | ") for line in printed.splitlines() if line.startswith(f"| {model} |")]
    # On a tiny input, a time may have been rounded down to nothing.
    return {
        library: Cost(float(seconds) or 0.05, float(megabytes.replace(",", "")))
        for _, library, seconds, _, _, megabytes, _ in lines
    }


def _whole_commands(bench: Bench, folder: Path, similaripy: float) -> list[Row]:
    lab = bench.install(NUMBA_CACHE_DIR=str(bench.scratch / "compiled"))
    lab.run("migrate")
    movielens = timed(lab, "import_movielens", folder)
    metadata = timed(lab, "import_metadata", folder / "metadata.csv")
    first, later = timed(lab, "build_models"), timed(lab, "build_models")
    both, peer = "`import_movielens` and `build_models`", "similaripy's cosine"
    peak = max(cost.megabytes for cost in (movielens, metadata, first, later))
    return [
        plain("`import_movielens`", movielens.seconds, "s"),
        plain("`import_metadata`", metadata.seconds, "s"),
        plain("`build_models`", later.seconds, "s"),
        within(both, movielens.seconds + later.seconds, "s", peer, similaripy, 3),
        within(f"{both}, first run", movielens.seconds + first.seconds, "s", peer, similaripy, 3),
        at_most("These commands, peak memory", peak, "MB", 2000),
    ]
