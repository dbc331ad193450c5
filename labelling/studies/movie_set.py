"""A study's fixed set of movies, as the text that an experimenter types or pastes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from labelling.analysis.dealing import Pools
from labelling.labels.matching import Matcher
from labelling.models import Study
from models_catalog.errors import InputError
from models_catalog.models import Movie, catalogue_noun, is_own_catalogue, require_movies
from models_catalog.search import MAX_SEARCH_LENGTH, parse_title, search_movies

MAX_MOVIES = 2000
# Each takes a search, and a wrong paste may have thousands of bad lines.
LINES_WITH_GUESSES = 50
# More lines of one number than this are plainly a column of ids.
FEW_IDS = 20
NUMBERS = re.compile(r"(ids? +)?\d{1,9}([,;\s]+\d{1,9})*[,;]?", re.ASCII | re.IGNORECASE)
LABELLED = re.compile(r".*\(id (\d{1,9})\)", re.ASCII)
LABELLED_KEY = re.compile(r".*\(id (.{1,200})\)")
# Ids between commas or semicolons, or, where none holds a space, between spaces too.
KEY_LISTS = [r"[^,;]+", r"[^,;\s]+"]


def line_for(movie: Movie) -> str:
    return f"{movie} (id {movie.public_id})"


def write_movie_set(ids: list[int]) -> str:
    return "\n".join(map(line_for, Movie.objects.filter(id__in=ids).order_by("title")))


def read_movie_set(text: str) -> tuple[list[int], list[str]]:
    """The ids, and notes on lines that may be misread. An error has a line for each bad one.

    Each line holds a title, with or without its year, or else ids.
    """
    reader = _KeyReader() if is_own_catalogue() else _Reader()
    ids: set[int] = set()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            ids.update(reader.read(line) if line else [])
        except InputError as error:
            reader.problems.append(f"Line {number}: {error}")
        _require_room(len(ids) + len(reader.problems))
    if reader.problems:
        raise InputError("\n".join(reader.problems))
    # A lone number may be the title of a film that the catalogue lacks.
    lone_ids = reader.lone_ids if len(reader.lone_ids) <= FEW_IDS else []
    doubtful = Movie.objects.filter(id__in=lone_ids).order_by("id")
    return sorted(ids), [f"{movie.id} was read as the id of {movie}." for movie in doubtful]


def checked_movie_set(public_ids: Sequence[int | str]) -> list[int]:
    _require_room(len(public_ids))
    return sorted({movie.id for movie in require_movies(public_ids)})


def public_movie_set(study: Study) -> list[int | str]:
    movies = Movie.objects.only("key").in_bulk(study.fixed_movies)
    return [movies[id].public_id if id in movies else id for id in study.fixed_movies]


def list_movie_set(pools: Pools) -> list[tuple[Movie, list[str]]]:
    """Each movie by title, with the models that have too few candidates for it to be played."""
    covered = {name: set(pools.covered_by(name).tolist()) for name in pools.lists}
    movies = (
        Movie.objects.filter(id__in=pools.fixed_movies)
        .only("key", "title", "year")
        .order_by("title")
    )
    return [
        (movie, [name for name in covered if movie.id not in covered[name]]) for movie in movies
    ]


class _Reader:
    UNKNOWN = "is not a title in the catalogue"

    def __init__(self) -> None:
        self.matcher = Matcher()
        self.problems: list[str] = []
        self.lone_ids: list[int] = []

    def read(self, line: str) -> list[int]:
        if labelled := LABELLED.fullmatch(line):
            return checked_movie_set([int(labelled[1])])
        if numbers := NUMBERS.fullmatch(line):
            if numbers[1]:
                return checked_movie_set(list(map(int, _digits(line))))
            return self._numbered(line)
        return [self._titled(line[:MAX_SEARCH_LENGTH])]

    def _numbered(self, line: str) -> list[int]:
        numbers, titles = _digits(line), self._numeric_titles
        ids = list(map(int, numbers))
        named = titles.get(numbers, [])
        if not named and all((number,) in titles for number in numbers):
            named = [movie for number in numbers for movie in titles[number,]]
        if not named:
            self.lone_ids += ids if len(ids) == 1 else []
            return checked_movie_set(ids)
        by_id = Movie.objects.filter(id__in=ids)
        if len(named) == 1 and (len(by_id) < len(set(ids)) or list(by_id) == named):
            return [named[0].id]
        fixes = f"Write {_quoted(named)}"
        if not by_id:
            raise InputError(f"“{line}” fits several movies. {fixes}.")
        others = " and ".join(map(str, by_id))
        raise InputError(f"“{line}” may be a title or an id. {fixes}, or “id {line}” for {others}.")

    @cached_property
    def _numeric_titles(self) -> dict[tuple[str, ...], list[Movie]]:
        """By the numbers in the title, both alone and with the year after them."""
        titles = defaultdict(list)
        for movie in Movie.objects.filter(title__regex=r"^[0-9][0-9,; ]*$").order_by("id"):
            for numbers in {_digits(movie.title), _digits(f"{movie.title} {movie.year}")}:
                titles[numbers].append(movie)
        return dict(titles)

    def _titled(self, line: str) -> int:
        match = self.matcher.by_title(line, any_year=True)
        if match.id is not None:
            return match.id
        guessing = len(self.problems) < LINES_WITH_GUESSES
        ids = search_movies(parse_title(line).title, limit=3) if guessing else []
        found = Movie.objects.in_bulk(ids)
        guesses = _quoted(found[id] for id in ids)
        ambiguous = match.reason == "ambiguous"
        problem = f"fits several {catalogue_noun().plural}" if ambiguous else self.UNKNOWN
        raise InputError(f"“{line}” {problem}.{guesses and f' Write {guesses}.'}")


class _KeyReader(_Reader):
    """An owner's ids are any text, so only the catalogue can tell them from titles."""

    UNKNOWN = "is neither an id nor a title in the catalogue"

    def read(self, line: str) -> list[int]:
        if (id := self.matcher.by_key(line).id) is not None:
            titled = self.matcher.by_title(line, any_year=True).id
            if titled not in (None, id):
                both = _quoted(Movie.objects.filter(id__in=[id, titled]).order_by("id"))
                raise InputError(f"“{line}” may be a title or an id. Write {both}.")
            return [id]
        if labelled := LABELLED_KEY.fullmatch(line):
            return checked_movie_set([labelled[1]])
        for keys in (re.findall(word, line.removeprefix("id ")) for word in KEY_LISTS):
            _require_room(len(keys))
            ids = [id for key in keys if (id := self.matcher.by_key(key.strip()).id) is not None]
            if (
                keys
                and len(ids) == len(keys)
                and (line.startswith("id ") or not self._is_title(line))
            ):
                return ids
        return [self._titled(line[:MAX_SEARCH_LENGTH])]

    def _is_title(self, line: str) -> bool:
        return self.matcher.by_title(line, any_year=True).id is not None


def _require_room(count: int) -> None:
    if count > MAX_MOVIES:
        raise InputError(f"A fixed set holds at most {MAX_MOVIES:,} {catalogue_noun().plural}.")


def _digits(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", text))


def _quoted(movies: Iterable[Movie]) -> str:
    return _either(f"“{line_for(movie)}”" for movie in movies)


def _either(choices: Iterable[str]) -> str:
    return " or ".join(choices)
