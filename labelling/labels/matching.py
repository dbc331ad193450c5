"""Finding the movies that a file names. A match is exact and alone, or it is no match."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple, TypedDict

from models_catalog.models import Movie
from models_catalog.search import fold, parse_title
from models_catalog.search.spellings import abbreviated

INSTALMENT = re.compile(r"(.+?) (?:episode|part|chapter|vol) (\d+|i)(?: (.+))?")


class Unmatched(TypedDict):
    movie: str  # as the file names it
    reason: str  # "unknown", "ambiguous" or "no year"
    rows: int
    candidates: list[str]  # movies of the catalogue that it may mean


class Match(NamedTuple):
    name: str
    id: int | None
    reason: str
    candidates: list[str]


class _Entry(NamedTuple):
    id: int
    key: str
    tmdb_id: int | None
    title: str
    year: int | None
    aliases: list[str]

    def __str__(self) -> str:
        return f"{self.title} ({self.year or 'no year'}), id {self.key or self.id}"


class Matcher:
    def by_id(self, id: int) -> Match:
        return _match(f"id {id}", self._index["id", id])

    def by_key(self, key: str) -> Match:
        # Our own tables for spreadsheets put an apostrophe before an id such as 007.
        found = self._index["key", key] or self._index["key", key.removeprefix("'")]
        return _match(f"id {key}", found)

    def by_tmdb_id(self, id: int) -> Match:
        return _match(f"TMDb id {id}", self._index["tmdb_id", id])

    def by_title(self, text: str, year: int | None = None, any_year: bool = False) -> Match:
        """Spelling aside, the title must be one of the movie's, and the year the same.

        With `any_year`, a title needs no year if only one movie has it.
        """
        # Moved articles are known by their capitals, which a file may have lost.
        parsed = parse_title(text.title())
        name, year = f"{text} ({year})" if year else text, year or parsed.year
        keys = {_key(text), _key(parsed.title)} - {""}
        full, short, near = (
            sorted({movie.id: movie for key in keys for movie in index[key]}.values())
            for index in self._titles
        )
        for namesakes in (full, short):
            if same := [movie for movie in namesakes if (movie.year == year if year else any_year)]:
                return _match(name, same)
        hints = [*full, *short, *(movie for movie in near if movie.year == year)]
        reason = "unknown" if year else "no year"
        return Match(name, None, reason, list(dict.fromkeys(map(str, hints))))

    @cached_property
    def _movies(self) -> list[_Entry]:
        return [_Entry(*row) for row in Movie.objects.order_by("id").values_list(*_Entry._fields)]

    @cached_property
    def _index(self) -> dict[tuple[str, int | str | None], list[_Entry]]:
        index: dict[tuple[str, int | str | None], list[_Entry]] = defaultdict(list)
        for movie in self._movies:
            index["id", movie.id].append(movie)
            index["key", movie.key].append(movie)
            index["tmdb_id", movie.tmdb_id].append(movie)
        return index

    @cached_property
    def _titles(self) -> list[dict[str, list[_Entry]]]:
        """Movies by their titles, by their short titles, and by parts that are only a hint."""
        indexes: list[dict[str, list[_Entry]]] = [defaultdict(list) for _ in range(3)]
        for movie in self._movies:
            full = [_key(title) for title in (movie.title, *movie.aliases)]
            parts = map(_key, movie.title.split(":")) if ":" in movie.title else ()
            for index, keys in zip(indexes, (full, _short_titles(full[0]), parts), strict=True):
                for key in keys:
                    index[key].append(movie)
        return indexes


def _key(title: str) -> str:
    return " ".join(abbreviated(fold(title).split()))


def _short_titles(key: str) -> list[str]:
    """A series' part without its number: "Star Wars: The Force Awakens", "The Force Awakens"."""
    if not (instalment := INSTALMENT.fullmatch(key)):
        return []
    series, number, subtitle = instalment.groups()
    if subtitle:
        return [f"{series} {subtitle}", subtitle]
    # The bare name of a series means its first part.
    return [series] if number in ("1", "i") else []


def _match(name: str, found: list[_Entry]) -> Match:
    if len(found) == 1:
        return Match(name, found[0].id, "", [])
    return Match(name, None, "ambiguous" if found else "unknown", list(map(str, found)))
