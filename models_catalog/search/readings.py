"""What someone may have meant by a search, each reading with a cost for how far it strays."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from models_catalog.search.index import TitleIndex, is_indexed
from models_catalog.search.spellings import abbreviated

SMALL_WORDS = {"the", "a", "an", "and", "of", "part", "episode", "movie", "film"}
RESPELLING, TYPO, OMISSION = 1.5, 4.0, 6.0
SHORTEST_WITH_TYPO, SHORTEST_WITH_TWO_TYPOS = 4, 6
CORRECTIONS_PER_WORD = 12
# Bounds on the work that one search can cause.
MOST_READINGS, MOST_WORDS_TO_GUESS_AT = 40, 10


class Reading(NamedTuple):
    words: list[str]
    cost: float


def as_typed(words: list[str]) -> Iterator[Reading]:
    yield Reading(words, 0)
    if abbreviated(words) != words:
        yield Reading(abbreviated(words), RESPELLING)


def respelt(words: list[str], index: TitleIndex) -> Iterator[Reading]:
    """Readings with a space more or less, without small words, or with typos put right."""
    words = words[:MOST_WORDS_TO_GUESS_AT]
    if SMALL_WORDS.intersection(words):
        yield Reading([word for word in words if word not in SMALL_WORDS], RESPELLING)
    for at in range(len(words) - 1):
        if index.completions(joined := words[at] + words[at + 1]):
            yield Reading([*words[:at], joined, *words[at + 2 :]], RESPELLING)
    unknown = [is_indexed(word) and not index.completions(word) for word in words]
    if any(unknown):
        options = [
            _corrections(word, index) if is_unknown else [Reading([word], 0)]
            for word, is_unknown in zip(words, unknown, strict=True)
        ]
        for parts in islice(product(*options), MOST_READINGS):
            yield Reading([w for part in parts for w in part.words], sum(p.cost for p in parts))
    else:
        # A typo can make another real word, as in "dark night" or "silence of the lamps".
        swaps = (
            Reading([*words[:at], *correction.words, *words[at + 1 :]], correction.cost)
            for at, word in enumerate(words)
            for correction in _corrections(word, index)
        )
        yield from sorted(swaps, key=lambda reading: reading.cost)[:MOST_READINGS]


def shortened(words: list[str]) -> Iterator[Reading]:
    """Readings without one of the words, such as a wrong year."""
    for at in range(len(words) if len(words) <= MOST_WORDS_TO_GUESS_AT else 0):
        rest = [*words[:at], *words[at + 1 :]]
        if any(len(word) > 1 and word not in SMALL_WORDS and is_indexed(word) for word in rest):
            yield Reading(rest, TYPO if words[at].isdigit() else OMISSION)


def _corrections(word: str, index: TitleIndex) -> list[Reading]:
    if len(word) < SHORTEST_WITH_TYPO or not is_indexed(word):
        return []
    splits = [
        Reading([word[:at], word[at:]], TYPO)
        for at in range(2, len(word))
        if index.completions(word[:at])[:1] == [word[:at]]
        and (word[at:].isdigit() or (len(word) - at > 2 and index.completions(word[at:])))
    ]
    # The word may be unfinished, so it is also compared with the beginnings of others.
    alike = index.completions(word[0])
    starts = {other[: len(word) + more] for other in index.completions(word[:2]) for more in (0, 1)}
    allowed = 2 if len(word) >= SHORTEST_WITH_TWO_TYPOS else 1
    costs: dict[str, float] = {}
    for choices, typos, extra in ((starts, 1, 1), (alike, allowed, 0), (index.vocabulary, 1, 0)):
        near = extract(word, choices, scorer=OSA.distance, score_cutoff=typos, limit=None)
        costs |= {other: TYPO * (1 + distance) / 2 + extra for other, distance, _ in near}
    likely = sorted(
        (other for other in costs if not other.startswith(word)),
        key=lambda other: (costs[other], other[0] != word[0], other),
    )
    return [*splits, *(Reading([other], costs[other]) for other in likely[:CORRECTIONS_PER_WORD])]
