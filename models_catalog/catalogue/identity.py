"""Telling whether two records are of the same movie."""

from typing import NamedTuple

from rapidfuzz.fuzz import token_set_ratio

from models_catalog.models import Movie
from models_catalog.search import fold

SIMILAR_TITLES = 80


class Record(NamedTuple):
    title: str
    year: int | None
    aliases: list[str]
    imdb_id: int | None


def same_movie(one: Movie | Record, other: Movie | Record) -> bool:
    """Allows for what editors correct: the wording of a title, or a year that is off by one."""
    if one.imdb_id and one.imdb_id == other.imdb_id:
        return True
    if one.year and other.year and abs(one.year - other.year) > 1:
        return False
    if one.title == other.title:
        return True
    if one.imdb_id and other.imdb_id:
        return fold(one.title) == fold(other.title)
    return any(
        token_set_ratio(fold(name), fold(other_name)) >= SIMILAR_TITLES
        for name in (one.title, *one.aliases)
        for other_name in (other.title, *other.aliases)
    )
