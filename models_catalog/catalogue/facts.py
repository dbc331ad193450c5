"""Keeping what each source says of a movie, and merging it into the movie's columns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from django.db import connection, transaction
from django.utils import timezone

from models_catalog.catalogue.bulk import prepare, update_by_id, upsert
from models_catalog.models import Catalogue, Movie, MovieFacts, Source

Facts = dict[str, Any]

MOST_TRUSTED_FIRST = (Source.FILE, Source.TMDB, Source.OMDB)
LINKS = ("imdb_id", "tmdb_id")
# Each merged field, with the value that means "unknown".
UNKNOWN: Facts = {
    "plot": "", "cast": [], "directors": [], "writers": [], "countries": [], "mpaa": "",
    "runtime": None, "metascore": None, "revenue": None, "poster_url": "",
    "oscar_nominations": None, "oscar_wins": None,
}  # fmt: skip
MERGED_COLUMNS = [*UNKNOWN, *LINKS, "from_tmdb"]
WEB_SCHEMES = ("http://", "https://")
TMDB_IMAGES = tuple(f"{scheme}image.tmdb.org/" for scheme in WEB_SCHEMES)
# Movies per query, and per transaction when forgetting: about a tenth of a second.
BATCH = 1500


def save_facts(source: Source, values_by_movie: dict[int, Facts]) -> None:
    """Replace what `source` says of these movies, and merge it with the others: all or nothing.

    Keys are Movie's field names; those starting with "_" are stored but not merged. An empty
    dictionary records that the source does not know the movie.
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    known = {id: _known(values_by_movie[id]) for id in sorted(values_by_movie)}
    facts = [prepare((id, source.value, values, now)) for id, values in known.items()]
    # Merging takes longer than writing, so it is done before answers have to wait for the lock.
    unchanged = Catalogue.objects.filter(revision=Catalogue.require().revision)
    movies = _merged_rows(source, known)
    with transaction.atomic():
        if not unchanged.update(revision=uuid4()):
            _replace_revision()
            movies = _merged_rows(source, known)
        columns = ["movie_id", "source", "values", "fetched_at"]
        upsert(MovieFacts, columns, facts, key=columns[:2], update=columns[2:])
        update_by_id(Movie, MERGED_COLUMNS, movies)


def forget_facts(source: Source) -> None:
    """Delete all that `source` said; the other sources' values take its place."""
    facts = MovieFacts.objects.filter(source=source)
    for ids in _batches(sorted(facts.values_list("movie_id", flat=True))):
        with transaction.atomic():
            _replace_revision()
            facts.filter(movie_id__in=ids).delete()
            update_by_id(Movie, MERGED_COLUMNS, _merged_rows(source, {id: {} for id in ids}))


def _known(values: Facts) -> Facts:
    """The values that say something. A poster must be a web address."""
    known = {key: v for key, v in values.items() if key[0] == "_" or v not in (None, "", [])}
    if not known.get("poster_url", "").lower().startswith(WEB_SCHEMES):
        known.pop("poster_url", None)
    return known


def _batches(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def _replace_revision() -> None:
    # Comes first in a transaction: on PostgreSQL, this row's lock makes two merges take turns.
    Catalogue.objects.update(revision=uuid4())


def _merged_rows(source: Source, values_by_movie: dict[int, Facts]) -> list[list[Any]]:
    """Each movie's MERGED_COLUMNS and id, as they will be once `source` says these values."""
    rows = []
    for ids in _batches(list(values_by_movie)):
        said: dict[int, dict[str, Facts]] = defaultdict(dict)
        others = MovieFacts.objects.filter(movie_id__in=ids).exclude(source=source)
        for id, other, values in others.values_list("movie_id", "source", "values"):
            said[id][other] = values
        for id, *links in Movie.objects.filter(id__in=ids).values_list("id", *LINKS):
            sources = said[id] | {source.value: values_by_movie[id]}
            rows.append(prepare([*_merged(sources, dict(zip(LINKS, links, strict=True))), id]))
    return rows


def _merged(sources: dict[str, Facts], links: Facts) -> list[Any]:
    file, tmdb, omdb = (sources.get(source, {}) for source in MOST_TRUSTED_FIRST)
    # A service only fills in the ids that a movie lacks; a file may also correct them.
    merged = UNKNOWN | omdb | tmdb | _known(links) | file
    from_tmdb = any(key in UNKNOWN and key not in file for key in tmdb)
    from_tmdb |= merged["poster_url"].lower().startswith(TMDB_IMAGES)
    return [*(merged.get(key) for key in (*UNKNOWN, *LINKS)), from_tmdb]
