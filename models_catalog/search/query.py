"""Finding movies by what was typed, and putting the likeliest first."""

from collections.abc import Iterable
from itertools import islice
from math import inf

from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie
from models_catalog.search.index import TitleIndex, is_indexed, open_index
from models_catalog.search.readings import Reading, as_typed, respelt, shortened
from models_catalog.search.spellings import without_article
from models_catalog.search.titles import fold

MAX_SEARCH_LENGTH = 200
# A beginning shared by more words is quicker to look for in the entries, where it soon turns up.
MOST_COMPLETIONS = 60
# How many of the best-known matches are ranked, besides those whose whole title was typed.
SHORTLIST = 100
# Bonuses, on the scale of the logarithm of a movie's number of ratings.
WHOLE_TITLE, TITLE_START, WHOLE_WORDS, IN_ORDER = 2.5, 1.5, 1.5, 1.0


def search_movies(text: str, limit: int = 12) -> list[int]:
    """The ids of the movies that `text` may mean, best first. It is never read as query syntax."""
    if len(text) > MAX_SEARCH_LENGTH:
        raise InputError(f"A search can have at most {MAX_SEARCH_LENGTH} characters.")
    words = fold(text).split()
    folder = Catalogue.objects.values_list("search_folder", flat=True).first()
    if not folder:
        return []
    if not words:
        # A title may be all signs, as the band !!! is.
        titled = Movie.objects.filter(title=text.replace("\0", "").strip()).order_by("id")
        return list(titled.values_list("id", flat=True)[:limit]) if text.strip() else []
    index = open_index(folder)
    scores = _scores(as_typed(words), index, limit)
    if len(scores) < limit:
        # Beside true matches, a guess is noise unless it is the likelier.
        bar = max(scores.values(), default=-inf)
        guesses = _scores(respelt(words, index), index, limit)
        scores |= {document: score for document, score in guesses.items() if score > bar}
    scores = scores or _scores(shortened(words), index, limit)
    best = sorted(scores, key=lambda document: (-scores[document], document))
    return [index.ids[document] for document in best[:limit]]


def _scores(readings: Iterable[Reading], index: TitleIndex, limit: int) -> dict[int, float]:
    scores: dict[int, float] = {}
    for words, cost in readings:
        for document in _matches(words, index, max(limit, SHORTLIST)):
            score = index.fame[document] + _fit(words, index.entries[document]) - cost
            scores[document] = max(score, scores.get(document, score))
    return scores


def _matches(words: list[str], index: TitleIndex, count: int) -> list[int]:
    """The best-known documents in which each of the words begins some word."""
    if not words:
        return []
    entries = index.entries
    found = _candidates(words, index)
    for word in set(words):
        found = _containing(f" {word}", found, entries)
    shortlist = list(islice(found, count))
    if len(shortlist) == count:
        shortlist += index.titled(" ".join(words))
    return shortlist


def _containing(text: str, documents: Iterable[int], entries: list[str]) -> Iterable[int]:
    return (document for document in documents if text in entries[document])


def _candidates(words: list[str], index: TitleIndex) -> Iterable[int]:
    """The documents that have the most telling of the words, best-known first."""
    options = [index.completions(word) for word in set(words) if is_indexed(word)]
    narrow = [completions for completions in options if len(completions) <= MOST_COMPLETIONS]
    if not narrow:
        return range(len(index.entries))
    return sorted(set().union(*map(index.documents_with, min(narrow, key=index.frequency))))


def _fit(words: list[str], entry: str) -> float:
    *names, year = (part.strip() for part in entry.split("|"))
    if len(words) > 1 and len(words[-1]) > 1 and year.startswith(words[-1]):
        return max(_fit_names(words[:-1], names), _fit_names(words, names))
    return _fit_names(words, names)


def _fit_names(words: list[str], names: list[str]) -> float:
    typed = " ".join(words)
    best = 0.0
    for name in names:
        short, padded = without_article(name), f" {name} "
        fit = (
            WHOLE_TITLE * (typed in (name, short))
            + TITLE_START * (name.startswith(typed) or short.startswith(typed))
            + WHOLE_WORDS * sum(f" {word} " in padded for word in words) / len(words)
            + IN_ORDER * (f" {typed}" in padded)
        )
        best = max(best, fit)
    return best
