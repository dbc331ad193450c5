"""Importing plots, people and other facts from a user's table."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from models_catalog.catalogue.facts import LINKS, UNKNOWN, WEB_SCHEMES, Facts, save_facts
from models_catalog.catalogue.identity import Record, same_movie
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie, MovieFacts, Source
from models_catalog.progress import Progress, silent
from models_catalog.search import parse_title
from models_catalog.tables import LINE, Column, Kind, Table, names_in, read_table
from models_catalog.wording import counted, with_notes

# Full metadata for ml-32m's 87,585 movies takes about 50 MB.
MAX_METADATA_BYTES = 256 * 1024**2
IDS = ("movie_id", *LINKS)
UNITS = {"runtime": r"min(ute)?s?\.?"}
COLUMNS = [
    Column(name, kind, aliases, required=False, unit=UNITS.get(name, ""))
    for name, kind, aliases in [
        ("movie_id", Kind.ID, ("movielens_id",)),
        ("imdb_id", Kind.IMDB_ID, ("imdb", "tconst")),
        ("tmdb_id", Kind.ID, ("tmdb",)),
        ("title", Kind.TEXT, ()),
        ("plot", Kind.TEXT, ("overview", "synopsis", "description")),
        ("cast", Kind.TEXT, ("actors",)),
        ("directors", Kind.TEXT, ("director",)),
        ("writers", Kind.TEXT, ("writer",)),
        ("countries", Kind.TEXT, ("country",)),
        ("mpaa", Kind.TEXT, ("mpaa_rating", "rated", "certification")),
        ("runtime", Kind.INTEGER, ("runtime_minutes",)),
        ("metascore", Kind.INTEGER, ()),
        ("revenue", Kind.INTEGER, ()),
        ("poster_url", Kind.TEXT, ("poster",)),
        ("oscar_nominations", Kind.INTEGER, ()),
        ("oscar_wins", Kind.INTEGER, ()),
    ]
]
LARGEST = {
    "runtime": 100_000, "metascore": 100, "revenue": 10**15,
    "oscar_nominations": 100, "oscar_wins": 100,
}  # fmt: skip


@dataclass(frozen=True)
class MetadataImport:
    movies: int
    unknown: int
    duplicates: int
    bad_posters: int

    def __str__(self) -> str:
        return with_notes(
            f"Imported metadata for {counted(self.movies, 'movie')}.",
            (self.unknown, "row", "Skipped {} whose id is not in the catalogue."),
            (self.duplicates, "duplicate row", "Merged {}; the later values stand."),
            (self.bad_posters, "poster", "Left out {} without an http(s) address."),
        )


def import_metadata(
    path: Path | str, progress: Progress = silent, *, name: str | None = None
) -> MetadataImport:
    """Add a table's facts to those of earlier files. An empty cell changes nothing."""
    Catalogue.require()
    Catalogue.refuse_own("Importing metadata")
    table = read_table(path, COLUMNS, name=name, max_bytes=MAX_METADATA_BYTES, progress=progress)
    _check(table)
    lists = [names_in(table, field) for field in table.frame.columns if UNKNOWN.get(field) == []]
    rows = table.frame.with_columns(lists).to_dicts()
    matches = _match(table, rows)
    if not any(matches):
        raise InputError(f"No id in {table.name} belongs to a movie in the catalogue.")

    progress("Saving the metadata")
    earlier = dict(MovieFacts.objects.filter(source=Source.FILE).values_list("movie_id", "values"))
    facts: dict[int, Facts] = {}
    duplicates = bad_posters = 0
    for row, movie_ids in zip(rows, matches, strict=True):
        values = _facts(row, is_unique=len(movie_ids) == 1)
        if not values.get("poster_url", "http://").lower().startswith(WEB_SCHEMES):
            del values["poster_url"]
            bad_posters += 1
        duplicates += any(id in facts for id in movie_ids)
        for id in movie_ids:
            facts[id] = facts.get(id, earlier.get(id, {})) | values
    save_facts(Source.FILE, facts)
    return MetadataImport(len(facts), matches.count([]), duplicates, bad_posters)


def _check(table: Table) -> None:
    ids = [id for id in IDS if id in table]
    if not ids:
        raise InputError(f"{table.name} needs a column named movieId, imdbId or tmdbId.")
    if len(ids) == 1 and not any(field in table for field in UNKNOWN):
        raise InputError(f"{table.name} has no column of facts: {', '.join(UNKNOWN)}.")
    for field, largest in LARGEST.items():
        if field in table:
            table.refuse(
                ~pl.col(field).is_between(0, largest),
                f"{field} is {{{field}}}, which is not between 0 and {largest:,}.",
            )


def _match(table: Table, rows: list[dict[str, Any]]) -> list[list[int]]:
    """Each row's movies, by the first id that it gives. Two movies can share a TMDb id."""
    by_link: dict[tuple[str, int | None], list[int]] = defaultdict(list)
    stored = {}
    for id, tmdb_id, *fields in Movie.objects.values_list("id", "tmdb_id", *Record._fields):
        stored[id] = Record(*fields)
        for key in zip(IDS, (id, stored[id].imdb_id, tmdb_id), strict=True):
            by_link[key].append(id)
    _check_numbering(table, rows, stored)

    def movies_of(row: dict[str, Any]) -> list[int]:
        keys = [(id, row[id]) for id in IDS if row.get(id) is not None]
        if row.get("movie_id") is not None:
            return by_link[keys[0]]
        return next((by_link[key] for key in keys if by_link[key]), [])

    return [movies_of(row) for row in rows]


def _check_numbering(table: Table, rows: list[dict[str, Any]], stored: dict[int, Record]) -> None:
    """Refuse a file made for another numbering, whose plots would land on the wrong movies."""
    agreeing, conflicts = 0, []
    for row in rows:
        if (movie := stored.get(row.get("movie_id", -1))) is None:
            continue
        has_link = bool(movie.imdb_id and row.get("imdb_id"))
        if (has_link and movie.imdb_id == row["imdb_id"]) or (
            row.get("title") and same_movie(movie, Record(*parse_title(row["title"]), None))
        ):
            agreeing += 1
        elif has_link or row.get("title"):
            conflicts.append((row, movie))
    # Titles in users' files vary a good deal, so only a majority tells.
    if len(conflicts) > agreeing:
        row, movie = conflicts[0]
        raise InputError(
            f"{table.name}, line {row[LINE]}: movie {row['movie_id']} is {movie.title} in the "
            "catalogue, but this row and most others describe other movies. If the file numbers "
            "its movies differently, remove its movieId column to match by imdbId or tmdbId."
        )


def _facts(row: dict[str, Any], is_unique: bool) -> Facts:
    fields = (*UNKNOWN, *LINKS) if is_unique else UNKNOWN
    values = {field: row[field] for field in fields if row.get(field) is not None}
    # Public dumps write 0 where they do not know these.
    return {k: v for k, v in values.items() if v or k not in ("runtime", "revenue", *LINKS)}
