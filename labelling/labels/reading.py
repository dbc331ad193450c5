"""The one reader of label files, for importing, evaluating and training alike."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from labelling.labels.answers import MARKS, PAIR, understood, without_repeats
from labelling.labels.matching import Match, Matcher, Unmatched
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, is_own_catalogue
from models_catalog.progress import Progress
from models_catalog.tables import Column, Kind, Table, read_table

# Our own export of a million answers takes about 190 MB.
MAX_BYTES = 500 * 1024**2
PARTICIPANT_HEADINGS = ("participant_id", "username", "user", "user_id", "annotator")
ANSWER_HEADINGS = ("majority", "label", "judgement", "judgment", "rating", "similar")
ID_HEADINGS = {
    "movie_id": ("movie_id_1", "id_1"),
    "candidate_id": ("movie_id_2", "id_2", "similar_movie_id"),
}
KEY_COLUMNS = [Column(name, Kind.TEXT, others) for name, others in ID_HEADINGS.items()]
MOVIELENS_COLUMNS = [
    *(Column(name, Kind.ID, others, required=False) for name, others in ID_HEADINGS.items()),
    Column("tmdbId", Kind.ID, ("tmdb_id_1",), required=False),
    Column("similarTmdbId", Kind.ID, ("tmdb_id_2", "candidate_tmdb_id"), required=False),
    Column("title_1", Kind.TEXT, ("movie_title", "title"), required=False),
    Column("year_1", Kind.INTEGER, ("movie_year", "year"), required=False),
    Column("title_2", Kind.TEXT, ("candidate_title",), required=False),
    Column("year_2", Kind.INTEGER, ("candidate_year",), required=False),
]
COLUMNS = [
    Column("answer", Kind.TEXT, ANSWER_HEADINGS, allow_empty=True),
    Column("models", required=False),
    *MARKS,
]


@dataclass(frozen=True)
class LabelFile:
    # Rows on two different movies of the catalogue, one for each participant and pair.
    table: Table
    simulated: bool
    unmatched: list[Unmatched]
    # How many rows were left out, by cause.
    unmatched_rows: int
    self_pairs: int
    duplicates: int
    # Marked by the study that exported them as set aside or late.
    uncounted: int


def id_columns(catalogue: Catalogue) -> list[Column]:
    return KEY_COLUMNS if catalogue.is_own else MOVIELENS_COLUMNS


def read_label_file(
    path: Path | str, progress: Progress, name: str | None, *, anonymous: bool
) -> LabelFile:
    """`name` is what errors call an upload. An `anonymous` file need not say who answered."""
    who = Column("participant", aliases=PARTICIPANT_HEADINGS, required=not anonymous)
    catalogue = Catalogue.require()
    columns = [who, *COLUMNS, *id_columns(catalogue)]
    read = read_table(path, columns, name=name, max_bytes=MAX_BYTES, progress=progress)
    progress("Checking answers")
    table = understood(read, catalogue)
    matched, unmatched = with_ids(table)
    known = matched.drop_nulls(PAIR)
    # A movie beside itself would be a free point for every model.
    pairs = known.filter(pl.col("movie_id") != pl.col("candidate_id"))
    rows = without_repeats(Table(table.name, pairs))
    return LabelFile(
        Table(table.name, rows),
        simulated=table.frame["simulated"].any(),
        unmatched=unmatched,
        unmatched_rows=len(matched) - len(known),
        self_pairs=len(known) - len(pairs),
        duplicates=len(pairs) - len(rows),
        uncounted=len(read.frame) - len(table.frame),
    )


def with_ids(table: Table) -> tuple[pl.DataFrame, list[Unmatched]]:
    """The rows with `PAIR` as our ids, which are null where no movie matches."""
    find, sides = _way_of_naming(table)
    frame, misses, counts = table.frame, {}, Counter[str]()
    for column, side in zip(PAIR, sides, strict=True):
        table.refuse(pl.col(side[0]).is_null(), f"{side[0]} is empty.")
        keys = [name for name in side if name in table]
        distinct = frame.group_by(keys).len()
        matches = [find(*key) for *key, _ in distinct.iter_rows()]
        for match, rows in zip(matches, distinct["len"], strict=True):
            if match.id is None:
                misses[match.name] = match
                counts[match.name] += rows
        ids = distinct.select(*keys, found=pl.Series([m.id for m in matches], dtype=pl.Int32))
        frame = frame.join(ids, on=keys, nulls_equal=True, maintain_order="left")
        frame = frame.with_columns(pl.col("found").alias(column)).drop("found")
    # Those that an edit of the file could match come first.
    ordered = sorted(misses.values(), key=lambda miss: (not miss.candidates, miss.name))
    return frame, [
        Unmatched(movie=name, reason=reason, rows=counts[name], candidates=candidates)
        for name, _, reason, candidates in ordered
    ]


def _way_of_naming(table: Table) -> tuple[Callable[..., Match], list[list[str]]]:
    matcher = Matcher()
    ways: list[tuple[Callable[..., Match], list[list[str]]]] = [
        (matcher.by_key if is_own_catalogue() else matcher.by_id, [["movie_id"], ["candidate_id"]]),
        (matcher.by_tmdb_id, [["tmdbId"], ["similarTmdbId"]]),
        (matcher.by_title, [["title_1", "year_1"], ["title_2", "year_2"]]),
    ]
    for find, sides in ways:
        if all(side[0] in table for side in sides):
            return find, sides
    ids = "(your own ids)" if is_own_catalogue() else "(MovieLens ids), or tmdbId and similarTmdbId"
    raise InputError(
        f"{table.name} needs the columns movie_id and candidate_id {ids}, "
        "or title_1, year_1, title_2 and year_2."
    )
