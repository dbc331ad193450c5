"""The five tables, read from the database once and kept on disk for each format to write."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import polars as pl

from labelling.analysis.stats.counts import majority
from labelling.models import Answer
from labelling.results.export.labels import label_parts, label_rows, participant_rows
from labelling.results.export.schema import ID_COLUMNS, TABLES, rank_column
from labelling.results.export.source import Source
from models_catalog.keys import keys_of
from models_catalog.models import Movie
from models_catalog.models.movies import imdb_name
from models_catalog.progress import Progress

TYPES: dict[str, pl.DataType] = {
    "text": pl.String(),
    "integer": pl.Int64(),
    "number": pl.Float64(),
    "boolean": pl.Boolean(),
    "time": pl.Datetime("ms", "UTC"),
}
ROWS_PER_BATCH = 50_000


class Tables:
    def __init__(self, source: Source, scratch: Path) -> None:
        self._source, self._scratch = source, scratch
        self._batches: dict[str, list[Path]] = {}

    def read(self, names: Collection[str], progress: Progress) -> None:
        """Read the named tables, and the labels, from which most others follow."""
        for table in label_parts(self._source, progress):
            people = participant_rows(self._source, table)
            self._keep("labels", [label_rows(table, people)])
            # A handed-out account that nobody has used is no participant.
            joined = people.filter(pl.col("consented_at").is_not_null() | (pl.col("answers") > 0))
            self._keep("participants", [joined])
        labels = self.scan("labels")
        makers = {
            "pairs": lambda: _pairs(self._source, labels),
            "movies": lambda: _movies(labels),
            "survey": lambda: _survey(self._source),
        }
        for name, make in makers.items():
            if name in names:
                frame = make()
                self._keep(name, frame.iter_slices(ROWS_PER_BATCH) if len(frame) else [frame])

    def scan(self, name: str) -> pl.LazyFrame:
        return pl.scan_ipc(self._batches[name], glob=False)

    def count(self, name: str) -> int:
        return int(self.scan(name).select(pl.len()).collect().item())

    def batches(self, name: str) -> Iterator[pl.DataFrame]:
        """At least one, so that an empty table still has its header."""
        return (
            pl.read_ipc(path.read_bytes()).with_columns(self.public_ids(name))
            for path in self._batches[name]
        )

    def public_ids(self, name: str) -> list[pl.Expr]:
        """What turns the numbers that `scan` gives into an owner's ids."""
        sides = [field.name for field in self._source.fields(name) if field.name in ID_COLUMNS]
        return [keys_of(pl.col(side)) for side in sides if self._source.catalogue.is_own]

    def _keep(self, name: str, batches: Iterable[pl.DataFrame]) -> None:
        source, paths = self._source, self._batches.setdefault(name, [])
        marks = {"simulated": source.study.simulated, "sample_data": source.catalogue.is_sample}
        # Only the schema's columns get through, which is what keeps TMDb's ranks out.
        columns = [
            pl.col(field.name).cast(pl.Int64 if field.name in ID_COLUMNS else TYPES[field.type])
            for field in source.fields(name)
        ]
        for batch in batches:
            paths.append(self._scratch / f"{name}-{len(paths)}.arrow")
            typed = batch.with_columns(**marks).select(columns)
            typed = typed.with_columns(pl.col(pl.String).replace("", None))
            typed.write_ipc(paths[-1], compression="lz4")


def _frame(table: str, rows: Iterable[Iterable[object]], *columns: str) -> pl.DataFrame:
    types = {field.name: TYPES[field.type] for field in TABLES[table].fields}
    schema = {column: types.get(column, pl.Int64()) for column in columns}
    return pl.DataFrame(list(rows), schema, orient="row")


def _pairs(source: Source, labels: pl.LazyFrame) -> pl.DataFrame:
    similar, not_similar, skipped = ((pl.col("answer") == answer).sum() for answer in Answer.values)
    majorities = {1: Answer.SIMILAR.value, -1: Answer.NOT_SIMILAR.value, 0: "tie"}
    judged = pl.col("similar") + pl.col("not_similar") > 0
    pairs = (
        labels.filter(~pl.col("excluded"))
        .group_by("movie_id", "candidate_id")
        .agg(
            pl.first("models", *map(rank_column, source.ranked_models)),
            similar=similar,
            not_similar=not_similar,
            skipped=skipped,
        )
        .sort("movie_id", "candidate_id")
        .collect()
    )
    lead = pl.Series(majority(pairs.select("similar", "not_similar").cast(pl.Int64).to_numpy()))
    named = lead.replace_strict(majorities, return_dtype=pl.String)
    return pairs.with_columns(majority=pl.when(judged).then(named))


def _movies(labels: pl.LazyFrame) -> pl.DataFrame:
    named = pl.concat(labels.select(id=side).unique() for side in ("movie_id", "candidate_id"))
    ids = set(named.collect()["id"])
    same = ["title", "year", "tmdb_id", "rating_count"]
    movies = Movie.objects.order_by("id").values_list("id", "genres", "imdb_id", *same)
    rows = (
        (id, "|".join(genres), imdb_name(imdb) if imdb else None, *rest)
        for id, genres, imdb, *rest in movies.iterator()
        if id in ids
    )
    return _frame("movies", rows, "movie_id", "genres", "imdb_id", *same)


def _survey(source: Source) -> pl.DataFrame:
    present = source.study.participants.present().order_by("id")
    rows = []
    for username, reason, form in present.values_list("username", "exclusion_reason", "survey"):
        for item in form:
            if answer := item["answer"]:
                rating = answer if isinstance(answer, int) else None
                name = source.public_name(username)
                rows.append((name, bool(reason), item["question"], rating, None))
    return _frame("survey", rows, "participant", "excluded", "question", "rating", "comment")
