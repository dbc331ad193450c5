"""Measure Similarity Lab through its commands and over HTTP, beside its peers.

Prints Markdown. Exits with 1 if a suite could not finish; a missed target is only reported.
"""

import argparse
import os
import platform
import re
import sys
import time
import traceback
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.speed.bench import Bench
from benchmarks.speed.suites import builds, crowd, labelling, scale, startup, wide
from tests.installation import ROOT

SUITES = {
    suite.__name__.rpartition(".")[2]: suite
    for suite in (builds, labelling, crowd, scale, startup, wide)
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    add("--quick", action="store_true", help="tiny sizes, which only show that the suites run")
    add(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        metavar="FOLDER",
        help="holds make_ratings.py and data/ (default: ../shared)",
    )
    add(
        "--work",
        type=Path,
        default=user_cache_path("similarity-lab-benchmark"),
        metavar="FOLDER",
        help="keeps peers and inputs between runs (default: %(default)s)",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite named {min(unknown)}; choose from {', '.join(SUITES)}")
    for name in ("make_ratings.py", "data/metadata.csv", "data/ml-latest-small"):
        if not (arguments.shared / name).exists():
            parser.error(f"{arguments.shared} has no {name}; name another folder with --shared")
    return arguments


def hardware() -> str:
    processor, cores = platform.machine(), os.cpu_count()
    if sys.platform == "linux":
        named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
        processor, cores = named[1] if named else processor, len(os.sched_getaffinity(0))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{processor}, {cores} cores, {memory:.0f} GB, {platform.system()} {platform.release()}, "
        f"Python {platform.python_version()}. Load at the start: {os.getloadavg()[0]:.1f}."
    )


def main() -> int:
    arguments, failed = parse_arguments(), False
    print(f"# Benchmarks\n\n{hardware()}", flush=True)
    if arguments.quick:
        print("\n**Quick run: the sizes are tiny, so these figures say nothing of the targets.**")
    for name in arguments.suites or SUITES:
        print(f"\n## {name.capitalize()}\n\n{SUITES[name].__doc__}", flush=True)
        began = time.monotonic()
        try:
            with Bench(arguments.shared, arguments.work, arguments.quick) as bench:
                print(f"\n{SUITES[name].run(bench)}")
        except Exception:
            traceback.print_exc()
            print(f"\n**This suite failed.** Its files and logs stay in {arguments.work / 'runs'}.")
            failed = True
        print(f"\nThe suite took {time.monotonic() - began:.0f} s.", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
