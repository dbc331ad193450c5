"""Reading an outside file of judged pairs."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, SKIP, number_pairs, tally
from labelling.labels.answers import (
    MARKS,
    PAIR,
    PARTICIPANT_HEADINGS,
    understood,
    without_repeats,
)
from labelling.labels.matching import Match, Matcher
from labelling.models import Answer
from labelling.results.evaluation.labels import Judged, Labels, by_majority
from labelling.results.evaluation.shapes import Unmatched
from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.similarity.builds import TMDB_MODELS
from models_catalog.tables import Column, Kind, Table, read_table

VERDICT_HEADINGS = ("majority", "label", "judgement", "judgment", "rating", "similar")
COLUMNS = [
    Column("answer", Kind.TEXT, VERDICT_HEADINGS, allow_empty=True),
    Column("movie_id", Kind.ID, ("movie_id_1", "id_1"), required=False),
    Column("candidate_id", Kind.ID, ("movie_id_2", "id_2", "similar_movie_id"), required=False),
    Column("tmdbId", Kind.ID, ("tmdb_id_1",), required=False),
    Column("similarTmdbId", Kind.ID, ("tmdb_id_2", "candidate_tmdb_id"), required=False),
    Column("title_1", Kind.TEXT, ("movie_title", "title"), required=False),
    Column("year_1", Kind.INTEGER, ("movie_year", "year"), required=False),
    Column("title_2", Kind.TEXT, ("candidate_title",), required=False),
    Column("year_2", Kind.INTEGER, ("candidate_year",), required=False),
    Column("participant", aliases=PARTICIPANT_HEADINGS, required=False),
    Column("models", required=False),
    *MARKS,
]
CODES = {Answer.SIMILAR.value: SIMILAR, Answer.NOT_SIMILAR.value: NOT_SIMILAR}


def file_labels(
    path: Path | str, progress: Progress = silent, *, file_name: str | None = None
) -> Labels:
    """Each row is one answer. `file_name` is what to call an upload in errors and results."""
    catalogue = Catalogue.require()
    table = understood(read_table(path, COLUMNS, name=file_name, progress=progress), catalogue)
    progress("Matching movies")
    included = table.frame.filter(~pl.col("excluded"))
    matches = _match_rows(Table(table.name, included))
    ids = (pl.Series([match.id for match in side], dtype=pl.Int64) for side in matches)
    known = included.with_columns(**dict(zip(PAIR, ids, strict=True))).drop_nulls(PAIR)
    # A movie beside itself would be a free point for every model.
    pairs = known.filter(pl.col("movie_id") != pl.col("candidate_id"))
    rows = without_repeats(Table(table.name, pairs))
    judged, undecided = _majorities(rows)
    return Labels(
        Path(table.name).name,
        judged,
        undecided,
        simulated=table.frame["simulated"].any(),
        unmatched=_unmatched([match for side in matches for match in side if match.id is None]),
        unmatched_rows=len(included) - len(known),
        self_pairs=len(known) - len(pairs),
        duplicates=len(pairs) - len(rows),
    )


def _majorities(rows: pl.DataFrame) -> tuple[Judged, int]:
    movie, candidate = (rows[side].to_numpy() for side in PAIR)
    answers = (
        rows["answer"].cast(pl.String).replace_strict(CODES, default=SKIP, return_dtype=pl.Int64)
    )
    example, number = number_pairs(movie, candidate)
    counts = tally(number, answers.to_numpy(), len(example))
    return by_majority(movie[example], candidate[example], counts, _only_from_tmdb(rows)[example])


def _only_from_tmdb(rows: pl.DataFrame) -> np.ndarray:
    if "models" not in rows.columns:
        return np.zeros(len(rows), bool)
    models = rows["models"].fill_null("").str.split("|")
    return models.list.eval(pl.element().is_in(TMDB_MODELS)).list.all().to_numpy()


def _match_rows(table: Table) -> list[list[Match]]:
    """Every row's chosen movie, and every row's candidate."""
    matcher = Matcher()
    ways: list[tuple[Callable[..., Match], list[str], list[str]]] = [
        (matcher.by_id, ["movie_id"], ["candidate_id"]),
        (matcher.by_tmdb_id, ["tmdbId"], ["similarTmdbId"]),
        (matcher.by_title, ["title_1", "year_1"], ["title_2", "year_2"]),
    ]
    for find, *sides in ways:
        if all(side[0] in table for side in sides):
            for key, *_ in sides:
                table.refuse(pl.col(key).is_null(), f"{key} is empty.")
            remembered = cache(find)
            cells = (table.frame.select(name for name in side if name in table) for side in sides)
            return [[remembered(*row) for row in side.iter_rows()] for side in cells]
    raise InputError(
        f"{table.name} needs the columns movie_id and candidate_id (MovieLens ids), "
        "or tmdbId and similarTmdbId, or title_1, year_1, title_2 and year_2."
    )


def _unmatched(misses: list[Match]) -> list[Unmatched]:
    """Those that an edit of the file could match come first."""
    rows = Counter(miss.name for miss in misses)
    distinct = {miss.name: miss for miss in misses}.values()
    return [
        Unmatched(movie=name, reason=reason, rows=rows[name], candidates=candidates)
        for name, _, reason, candidates in sorted(distinct, key=lambda m: (not m.candidates, m[0]))
    ]
