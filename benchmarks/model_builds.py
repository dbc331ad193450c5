"""How quickly are the top-20 lists built? Times our rating models beside other libraries.

    pip install -r benchmarks/requirements-models.txt
    python -m benchmarks.model_builds FOLDER [--peers similaripy implicit …]

FOLDER holds a MovieLens ratings.csv. Each contender runs in a process of its own, on all cores.
The clock starts with the matrix in memory and the library imported; peak memory is the whole
process's. Exits with 1 if a peer's lists disagree with ours.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, load_npz, save_npz

from benchmarks import model_peers
from models_catalog.similarity.lists import TOP

PEERS = {
    "cf-cosine": {
        "similaripy": model_peers.similaripy,
        "sparse_dot_topn": model_peers.sparse_dot_topn,
        "implicit": model_peers.implicit,
        "lenskit": model_peers.lenskit,
    },
    "cf-pearson": {"scipy": model_peers.scipy_pearson},
}
# Most peers add up in float32, which drifts this far over a much-rated movie.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    # Each movie's best scores, descending. Libraries order ties differently, so ids can differ.
    scores: NDArray[np.float64]


def in_own_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def convert(folder: Path, target: Path) -> str:
    import polars as pl

    users, movies, values = pl.read_csv(folder / "ratings.csv", columns=[0, 1, 2])
    cells = tuple((ids.rank("dense") - 1).cast(pl.Int32).to_numpy() for ids in (users, movies))
    matrix = csr_array((values.cast(pl.Float32).to_numpy(), cells))
    save_npz(target, matrix, compressed=False)
    return f"{matrix.nnz:,} ratings of {matrix.shape[1]:,} movies by {matrix.shape[0]:,} users"


def measure(contender: Callable[[], model_peers.Work], ratings: Path, compile_cache: Path) -> Run:
    os.environ["NUMBA_CACHE_DIR"] = str(compile_cache)
    work, matrix = contender(), load_npz(ratings)
    start, cpu_start = time.perf_counter(), time.process_time()
    result = work(matrix)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, cpu_seconds, megabytes, best_scores(csr_array(result)))


def best_scores(similarities: csr_array) -> NDArray[np.float64]:
    scores = np.zeros((similarities.shape[0], TOP))
    for movie, row in enumerate(scores):
        span = slice(*similarities.indptr[movie : movie + 2])
        best = np.sort(similarities.data[span][similarities.indices[span] != movie])[::-1][:TOP]
        row[: len(best)] = best
    return scores


def table_row(model: str, label: str, run: Run, ours: Run) -> str:
    return (
        f"| {model} | {label} | {run.seconds:.1f} | {run.cpu_seconds:.1f} | "
        f"{run.seconds / ours.seconds:.1f}x | {run.megabytes:,.0f} | "
        f"{np.abs(run.scores - ours.scores).max():.0e} |"
    )


def main(argv: Sequence[str] | None = None) -> int:
    every_peer = [name for peers in PEERS.values() for name in peers]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", nargs="*", choices=every_peer, default=every_peer)
    arguments, agreed = parser.parse_args(argv), True
    with tempfile.TemporaryDirectory() as scratch:
        ratings = Path(scratch, "ratings.npz")
        print(f"{in_own_process(convert, arguments.folder, ratings)}, {model_peers.THREADS} cores.")
        print("\n| Model | Library | Seconds | CPU seconds | Against ours | Peak MB | Score gap |")
        print("|---|---|---|---|---|---|---|")
        for model, peers in PEERS.items():
            run = partial(measure, ratings=ratings, compile_cache=Path(scratch, model))
            cold, warm = (in_own_process(run, partial(model_peers.ours, model)) for _ in range(2))
            print(table_row(model, "Similarity Lab", warm, warm))
            print(table_row(model, "Similarity Lab, first run", cold, warm), flush=True)
            for name in (name for name in peers if name in arguments.peers):
                theirs = in_own_process(run, peers[name])
                agreed &= np.allclose(theirs.scores, warm.scores, rtol=0, atol=TOLERANCE)
                print(table_row(model, name, theirs, warm), flush=True)
    verdict = "All runs agree" if agreed else "NOT ALL RUNS AGREE"
    print(f"\n{verdict} with our lists' scores, place by place, to within {TOLERANCE}.")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
