"""Adding a model from a file of its lists."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from django.contrib.auth.models import User

from models_catalog.errors import InputError
from models_catalog.models import Build, Movie
from models_catalog.progress import Progress, silent
from models_catalog.similarity.builds import TMDB_MODELS, catalogue_inputs, overlaps, save_build
from models_catalog.similarity.lists import TOP, Lists
from models_catalog.similarity.registry import NAME, computed_models, is_learned
from models_catalog.tables import Column, Kind, Table, read_table
from models_catalog.wording import counted

COLUMNS = [
    Column("movie_id", Kind.ID, required=False),
    Column("candidate_id", Kind.ID, ("similar_movie_id", "similar_id"), required=False),
    Column("tmdbId", Kind.ID, required=False),
    Column("similarTmdbId", Kind.ID, ("candidate_tmdb_id",), required=False),
    Column("rank", Kind.NUMBER, required=False),
    Column("score", Kind.NUMBER, ("similarity",), required=False),
]
# Each way to name a pair in a file, with the movies' field that it refers to.
ID_COLUMNS = {("movie_id", "candidate_id"): "id", ("tmdbId", "similarTmdbId"): "tmdb_id"}


@dataclass(frozen=True)
class ImportSummary:
    build: Build
    # Ids that the catalogue lacks, in the file's own numbering, and the rows that name one.
    unknown_ids: list[int]
    unknown_rows: int
    duplicates: int
    self_pairs: int
    # By model: the share of these pairs that it lists too, on the movies that both cover.
    overlap: dict[str, float]

    @property
    def coverage(self) -> float:
        """The share of the catalogue's movies that have a list."""
        return self.build.coverage / self.build.inputs["movies"]

    def __str__(self) -> str:
        lines = [
            f"Imported {self.build.name}: {self.build.coverage:,} of "
            f"{self.build.inputs['movies']:,} movies have a list ({self.coverage:.0%})."
        ]
        examples = ", ".join(map(str, self.unknown_ids[:3]))
        unknown = f"with an id outside the catalogue, such as {examples}"
        for cause, rows in [
            (unknown, self.unknown_rows),
            ("repeating a pair", self.duplicates),
            ("pairing a movie with itself", self.self_pairs),
        ]:
            if rows:
                lines.append(f"Left out {counted(rows, 'row')} {cause}.")
        if self.overlap:
            shares = ", ".join(f"{name} {share:.1%}" for name, share in self.overlap.items())
            lines.append(f"Share of its pairs that other models list too: {shares}.")
        return "\n".join(lines)


def import_model(
    name: str,
    path: Path | str,
    progress: Progress = silent,
    *,
    file_name: str | None = None,
    owner: User | None = None,
) -> ImportSummary:
    """Make a build from a file. `file_name` is what to call an upload in errors and records."""
    check_name(name)
    inputs = catalogue_inputs()
    table = read_table(path, COLUMNS, name=file_name, progress=progress)
    progress("Matching movies")
    rows, field = _pairs_best_first(table)
    movies = _movies_by(field)
    known = pl.all_horizontal(pl.col("movie", "candidate").is_in(movies["key"].implode()))
    inside = rows.filter(known)
    others = inside.filter(pl.col("movie") != pl.col("candidate"))
    pairs = others.unique(["movie", "candidate"], keep="first", maintain_order=True)
    if pairs.is_empty():
        raise InputError(
            f"{table.name} pairs no two movies of the catalogue. Name its columns "
            "movie_id,candidate_id for MovieLens ids, or tmdbId,similarTmdbId for TMDb's."
        )
    lists = _lists(pairs, movies)
    overlap = overlaps(name, lists)
    with Path(path).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    build = save_build(
        name,
        lists,
        parameters={"ids": field, "ordered_by": "rank" if "rank" in table else "score"},
        inputs={**inputs, "file": Path(table.name).name, "sha256": digest},
        from_tmdb=name in TMDB_MODELS,
        owner=owner,
    )
    named = pl.concat([rows["movie"], rows["candidate"]]).unique().sort()
    return ImportSummary(
        build,
        unknown_ids=named.filter(~named.is_in(movies["key"].implode())).to_list(),
        unknown_rows=len(rows) - len(inside),
        duplicates=len(others) - len(pairs),
        self_pairs=len(inside) - len(others),
        overlap=overlap,
    )


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a model. "
            "Use up to 50 lower-case letters, digits and hyphens, as in my-model."
        )
    if name in computed_models() or is_learned(name):
        raise InputError(f"{name} names a model that is computed here. Choose another name.")


def _pairs_best_first(table: Table) -> tuple[pl.DataFrame, str]:
    """The rows as `movie`, `candidate` and perhaps `score`, and the field that the ids match."""
    ids = next((pair for pair in ID_COLUMNS if all(column in table for column in pair)), None)
    if ids is None:
        raise InputError(
            f"{table.name} needs the columns movie_id and candidate_id (MovieLens ids), "
            "or tmdbId and similarTmdbId."
        )
    order = [column for column in ("rank", "score") if column in table]
    if not order:
        raise InputError(f"{table.name} needs a rank or a score column, to order each list.")
    for column in (*ids, *order):
        table.refuse(pl.col(column).is_null(), f"{column} is empty.")
    descending = [column == "score" for column in order]
    rows = table.frame.sort(order, descending=descending, maintain_order=True)
    return rows.select(*order, movie=ids[0], candidate=ids[1]), ID_COLUMNS[ids]


def _movies_by(field: str) -> pl.DataFrame:
    """Each movie's `id` and the `key` that the file knows it by, the most rated first."""
    movies = Movie.objects.order_by("-rating_count", "id").values_list("id", field)
    schema = {"id": pl.Int32, "key": pl.Int64}
    return pl.DataFrame(list(movies), schema, orient="row").drop_nulls().cast(pl.Int32)


def _lists(pairs: pl.DataFrame, movies: pl.DataFrame) -> Lists:
    # Movies that share a TMDb id are one film: each gets its list, and the most rated is listed.
    listed = movies.unique("key", keep="first").select(candidate="key", candidate_id="id")
    best = (
        pairs.with_columns(place=pl.int_range(pl.len()).over("movie"))
        .filter(pl.col("place") < TOP)
        .join(listed, on="candidate")
        .join(movies, left_on="movie", right_on="key")
    )
    lists = Lists.empty(best["id"].unique().sort().to_numpy())
    cells = lists.movie_ids.searchsorted(best["id"].to_numpy()), best["place"].to_numpy()
    lists.candidates[cells] = best["candidate_id"].to_numpy()
    lists.scores[cells] = best["score"].to_numpy() if "score" in best else 1 / (cells[1] + 1)
    return lists
