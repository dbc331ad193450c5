"""A study's fixed set of movies, as the text that an experimenter types or pastes."""

import re

from labelling.labels.matching import Matcher
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.search import MAX_SEARCH_LENGTH, parse_title, search_movies

MAX_MOVIES = 2000
IDS = re.compile(r"\d{1,9}([,;\s]+\d{1,9})*[,;]?", re.ASCII)
LABELLED = re.compile(r".*\(id (\d{1,9})\)", re.ASCII)


def line_for(movie: Movie) -> str:
    return f"{movie} (id {movie.id})"


def write_movie_set(ids: list[int]) -> str:
    return "\n".join(map(line_for, Movie.objects.filter(id__in=ids).order_by("title")))


def read_movie_set(text: str) -> list[int]:
    """Each line holds a title, with or without its year, or else MovieLens ids."""
    ids: list[int] = []
    matcher = Matcher()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if labelled := LABELLED.fullmatch(line):
            ids.append(int(labelled[1]))
        elif IDS.fullmatch(line):
            ids += map(int, re.findall(r"\d+", line))
        elif line:
            ids.append(_titled(matcher, line[:MAX_SEARCH_LENGTH], number))
        if len(ids) > MAX_MOVIES:
            break
    return checked_movie_set(ids)


def checked_movie_set(ids: list[int]) -> list[int]:
    if len(ids) > MAX_MOVIES:
        raise InputError(f"A fixed set holds at most {MAX_MOVIES:,} movies.")
    if unknown := set(ids) - set(Movie.objects.filter(id__in=ids).values_list("id", flat=True)):
        raise InputError(f"No movie has the MovieLens id {min(unknown)}.")
    return sorted(set(ids))


def _titled(matcher: Matcher, line: str, number: int) -> int:
    match = matcher.by_title(line, any_year=True)
    if match.id is not None:
        return match.id
    ids = search_movies(parse_title(line).title, limit=3)
    found = Movie.objects.in_bulk(ids)
    guesses = " or ".join(f"“{line_for(found[id])}”" for id in ids)
    problem = (
        "fits several movies" if match.reason == "ambiguous" else "is not a title in the catalogue"
    )
    raise InputError(f"Line {number}: “{line}” {problem}.{guesses and f' Write {guesses}.'}")
