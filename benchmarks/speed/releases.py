"""Synthetic MovieLens releases of any size, with titles and facts shaped like the real ones."""

import csv
import importlib.util
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from benchmarks.speed.bench import Bench

ML_20M = 20_000_263, 26_744
ML_32M_MOVIES = 87_585
# The share of words that are coined, so that the vocabulary grows with the catalogue.
COINED = 0.1
PEOPLE_PER_MOVIE = {"cast": 2.0, "director": 0.4, "writer": 0.9}
COPIED = ["mpaa", "runtime", "country", "metascore", "revenue", "oscar_nominations", "oscar_wins"]


def release(bench: Bench, ratings: int, movies: int) -> Path:
    """A folder for `import_movielens`, which also holds a metadata.csv for every movie."""

    def write_ratings(folder: Path) -> None:
        spec = importlib.util.spec_from_file_location("maker", bench.shared / "make_ratings.py")
        assert spec and spec.loader
        spec.loader.exec_module(maker := importlib.util.module_from_spec(spec))
        # It scales its number of movies with the ratings; this undoes that.
        vars(maker)["MOVIES"] = movies / (ratings / maker.RATINGS) ** 0.4
        maker.write_folder(folder, ratings, seed=0)

    def dress(folder: Path) -> None:
        bare = bench.cached(f"inputs/ratings-{ratings}-{movies}", write_ratings)
        for name in ("ratings.csv", "links.csv"):
            (folder / name).symlink_to(bare / name)
        _describe(read_rows(bare / "movies.csv"), real_movies(bench), folder)

    return bench.cached(f"inputs/release-{ratings}-{movies}", dress)


def real_movies(bench: Bench) -> list[dict[str, str]]:
    return [row for row in read_rows(bench.shared / "data/metadata.csv") if all(row.values())]


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def write_rows(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines).writerows([header, *rows])


def _describe(movies: list[dict[str, str]], real: list[dict[str, str]], folder: Path) -> None:
    """Give each movie the lengths and numbers of a real one, with words and names drawn afresh."""
    rng = Random(0)
    words = {key: " ".join(row[key] for row in real).split() for key in ("title", "plot")}
    names = [name.split() for row in real for name in row["cast"].split("|")]
    people = {
        role: [
            f"{rng.choice(names)[0]} {rng.choice(names)[-1]}" for _ in range(int(len(movies) * n))
        ]
        for role, n in PEOPLE_PER_MOVIE.items()
    }

    def text(key: str, like: dict[str, str]) -> str:
        return " ".join(
            word[:4] + rng.choice(words[key])[-3:].lower() if rng.random() < COINED else word
            for word in rng.choices(words[key], k=len(like[key].split()))
        )

    def credits(role: str, like: dict[str, str]) -> str:
        # Squaring makes a few people much busier than the rest.
        places = [int(rng.random() ** 2 * len(people[role])) for _ in like[role].split("|")]
        return "|".join(people[role][place] for place in places)

    listed, facts = [], []
    for movie in movies:
        id, like = movie["movieId"], rng.choice(real)
        listed.append([id, f"{text('title', like)} ({like['year']})", movie["genres"]])
        drawn = [text("plot", like), *(credits(role, like) for role in people)]
        facts.append([id, f"https://posters.invalid/{id}.jpg", *drawn, *map(like.get, COPIED)])
    write_rows(folder / "movies.csv", ["movieId", "title", "genres"], listed)
    write_rows(folder / "metadata.csv", ["movieId", "poster_url", "plot", *people, *COPIED], facts)
