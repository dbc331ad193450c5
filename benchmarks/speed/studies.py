"""Installations with an open study, prepared by the product's commands and kept between runs.

A change of schema prepares them again. After a change to the data folder's files, delete
`studies/` in the work folder.
"""

from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.bench import ADMIN, Bench, digest
from benchmarks.speed.releases import release
from tests.installation import ROOT, Installation

SLUG = "bench"
# A little under what `simulate` gives on average.
ANSWERS_PER_PARTICIPANT = 265


def real_study(bench: Bench) -> Path:
    """The paper's four models on ml-latest-small, without answers."""
    data = bench.shared / "data"

    def prepare(lab: Installation) -> None:
        _load(lab, data / "ml-latest-small", data / "metadata.csv")
        lab.run("import_model", "tmdb", data / "tmdb-similar.csv")
        lab.run("create_study", SLUG, "--screening", "off")

    return _prepared(bench, "real", prepare)


def synthetic_study(bench: Bench, ratings: int, movies: int) -> Path:
    def prepare(lab: Installation) -> None:
        folder = release(bench, ratings, movies)
        _load(lab, folder, folder / "metadata.csv")
        lab.run("create_study", SLUG, "--screening", "off")

    return _prepared(bench, f"synthetic-{ratings}-{movies}", prepare)


def answered_study(bench: Bench, answers: int) -> Path:
    """The real catalogue, with about this many simulated answers."""

    def prepare(lab: Installation) -> None:
        _shell(lab, "Study.objects.all().delete()")
        lab.run("simulate", "--fill", SLUG, "--participants", answers // ANSWERS_PER_PARTICIPANT)
        reopen(lab)

    return _prepared(bench, f"answered-{answers}", prepare, real_study(bench))


def initialise(lab: Installation) -> None:
    lab.run("migrate")
    lab.run("createsuperuser", "--noinput", "--username", ADMIN["username"], "--email", "")


def reopen(lab: Installation) -> None:
    """Let clients into a simulated study, which no command does. Only its title stays marked."""
    _shell(lab, "Study.objects.update(status='open', simulated=False, target_participants=None)")
    _shell(lab, "Study.objects.update(concluded_at=None); Conclusion.objects.all().delete()")


def _shell(lab: Installation, statement: str) -> None:
    lab.run("shell", "-c", f"from labelling.models import Conclusion, Study; {statement}")


def _load(lab: Installation, movielens: Path, metadata: Path) -> None:
    initialise(lab)
    lab.run("import_movielens", movielens)
    lab.run("import_metadata", metadata)
    lab.run("build_models")


def _prepared(
    bench: Bench, name: str, prepare: Callable[[Installation], None], base: Path | None = None
) -> Path:
    def fill(folder: Path) -> None:
        prepare(lab := bench.install(base))
        lab.data.replace(folder)

    return bench.cached(f"studies/{name}-{digest(ROOT.glob('*/migrations/*.py'))}", fill)
