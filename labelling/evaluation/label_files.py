"""Reading an outside file of judged pairs."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from labelling.evaluation.labels import Labels, by_majority
from labelling.evaluation.matching import Match, Matcher
from labelling.evaluation.shapes import Unmatched
from labelling.stats.counts import NOT_SIMILAR, SIMILAR, SKIP, number_pairs, tally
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
    # An export's labels.csv has these.
    *(Column(name, required=False) for name in ("excluded", "simulated", "models")),
]
YES, NO = ["yes", "y", "true", "1"], ["no", "n", "false", "0"]
ANSWERS = (
    dict.fromkeys([*YES, "similar", "ok"], SIMILAR)
    | dict.fromkeys([*NO, "notsimilar", "dissimilar", "notok"], NOT_SIMILAR)
    | dict.fromkeys(["", "skip", "skipped", "tie"], SKIP)
)


def file_labels(
    path: Path | str, progress: Progress = silent, *, file_name: str | None = None
) -> Labels:
    """Each row is one answer. `file_name` is what to call an upload in errors and results."""
    Catalogue.require()
    table = read_table(path, COLUMNS, name=file_name, progress=progress)
    progress("Matching movies")
    table.refuse(
        ~_word("answer").is_in(list(ANSWERS)),
        "the answer {answer!r} is none of similar, not_similar and skip "
        "(nor OK and NOT_OK, yes and no, or 1 and 0).",
    )
    simulated = bool(table.frame.select(_marked(table, "simulated").any()).item())
    table = Table(table.name, table.frame.filter(~_marked(table, "excluded")))
    matches = _match_rows(table)
    ids = [[-1 if match.id is None else match.id for match in side] for side in matches]
    movie, candidate = np.array(ids, np.int64)
    known = (movie >= 0) & (candidate >= 0)
    # A movie beside itself would be a free point for every model.
    kept = known & (movie != candidate)
    rows, movie, candidate = table.frame.filter(kept), movie[kept], candidate[kept]
    answers = rows.select(_word("answer").replace_strict(ANSWERS, return_dtype=pl.Int64))
    example, number = number_pairs(movie, candidate)
    counts = tally(number, answers.to_series().to_numpy(), len(example))
    from_tmdb = _only_from_tmdb(rows)[example]
    judged, undecided = by_majority(movie[example], candidate[example], counts, from_tmdb)
    unmatched = _unmatched([match for side in matches for match in side if match.id is None])
    name = Path(table.name).name
    return Labels(name, judged, undecided, simulated, unmatched, int((~known).sum()))


def _word(column: str) -> pl.Expr:
    """The cell in lower case, without what separates words or ends a whole number."""
    text = pl.col(column).fill_null("").str.to_lowercase()
    return text.str.replace_all(r"([a-z])[\s_-]+", "${1}").str.replace(r"[.,]0+$", "")


def _marked(table: Table, column: str) -> pl.Expr:
    if column not in table:
        return pl.lit(False)
    table.refuse(~_word(column).is_in([*YES, *NO, ""]), f"{column} is neither true nor false.")
    return _word(column).is_in(YES)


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
