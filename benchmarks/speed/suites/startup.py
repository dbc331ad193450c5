"""From the start of the process: `demo` until its first page is served, and `--help` until it
ends. The first `demo` has an empty data folder and nothing compiled. Other figures are medians."""

import time
from statistics import median

from benchmarks.speed.bench import Bench, timed
from benchmarks.speed.browser import await_page
from benchmarks.speed.table import at_most, markdown
from tests.installation import ROOT, Installation


def run(bench: Bench) -> str:
    repeats = range(bench.size(3, 1))
    lab = bench.install(NUMBA_CACHE_DIR=str(bench.scratch / "compiled"))
    rows = [
        at_most("`demo`, first run", _demo_seconds(lab), "s", 10),
        at_most("`demo`, later", median(_demo_seconds(lab) for _ in repeats), "s", 3),
    ]
    for name in sorted(file.stem for file in ROOT.glob("*/management/commands/[!_]*.py")):
        seconds = median(timed(lab, name, "--help").seconds for _ in repeats)
        rows.append(at_most(f"`{name} --help`", seconds, "s", 0.7))
    return markdown(rows)


def _demo_seconds(lab: Installation) -> float:
    began = time.perf_counter()
    lab.start("demo", "--port", lab.port)
    await_page(lab, "/s/demo/")
    seconds = time.perf_counter() - began
    lab.kill()
    return seconds
