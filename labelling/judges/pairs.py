"""The pairs for a machine to judge: whole pools, whatever was dealt or answered."""

import csv
import io
from pathlib import Path
from random import Random

from labelling.analysis.dealing import shuffled
from labelling.judges.naming import require_lists
from labelling.models import Study
from models_catalog.errors import InputError
from models_catalog.models import Movie

FILE_NAME = "to-judge.csv"
HEADER = [f"{side}_{part}" for side in ("movie", "candidate") for part in ("id", "title", "year")]


def pairs_csv(study: Study, movies: int | None = None) -> bytes:
    """The best-known movies first. Nothing in it tells which model proposed a pair."""
    require_lists(study)
    rows = Movie.objects.values_list("id", "key", "title", "year")
    names = {id: (key or id, title, year) for id, key, title, year in rows}
    text, pools = io.StringIO(), study.pools
    table = csv.writer(text, lineterminator="\n")
    table.writerow([*HEADER, "answer"])
    for movie in study.population[:movies]:
        # A pool is in the models' order, which the seed would give away.
        candidates = shuffled(sorted(pools.of(movie).ranks), Random(movie))
        table.writerows([*names[movie], *names[id], ""] for id in candidates)
    return text.getvalue().encode()


def write_pairs(study: Study, folder: Path, movies: int | None = None) -> Path:
    """Never over an earlier file, which may have been filled in."""
    table, path = pairs_csv(study, movies), folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(table)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    return path
