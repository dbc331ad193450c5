"""Compiled loops that keep each item's best candidates while any number of others stream past."""

import numpy as np

from models_catalog.similarity.kernels import Array, helper, kernel
from models_catalog.similarity.lists import NO_MOVIE, TOP

# Scores are tested this many at a time, which vectorises; nearly every run holds none to keep.
RUN = 32


@kernel
def keep_pairs(
    candidates: Array, merits: Array, scores: Array, items: Array, offered: Array, values: Array
) -> int:
    """Offer each pair to its item's list, where the highest merit is first, and then the earliest.

    `values` holds the pairs' merits and, if `scores` has rows, their scores.
    Returns how many pairs were in their list already.
    """
    repeats = 0
    for pair in range(len(items)):
        item, candidate, merit = items[pair], offered[pair], values[0, pair]
        place = 0
        while place < TOP and candidates[item, place] not in (candidate, NO_MOVIE):
            place += 1
        repeats += place < TOP and candidates[item, place] == candidate
        place = min(place, TOP - 1)
        if candidates[item, place] != NO_MOVIE and merit <= merits[item, place]:
            continue
        while place and merits[item, place - 1] < merit:
            candidates[item, place] = candidates[item, place - 1]
            merits[item, place] = merits[item, place - 1]
            if len(scores):
                scores[item, place] = scores[item, place - 1]
            place -= 1
        candidates[item, place], merits[item, place] = candidate, merit
        if len(scores):
            scores[item, place] = values[1, pair]
    return repeats


@kernel
def keep_tile(
    candidates: Array, scores: Array, bars: Array, tile: Array, top: int, left: int
) -> None:
    """Offer each score above the diagonal to both of its items. Ties go to the lower position.

    `tile` starts at row `top` and column `left` of all scores. `bars` holds each list's last score.
    """
    height, width = tile.shape
    column_bars = bars[left : left + width]
    for row in range(height):
        item, found = top + row, tile[row]
        for start in range(0, width, RUN):
            if start + RUN <= width and not _any_reaches(found, column_bars, bars[item], start):
                continue
            for column in range(max(start, item + 1 - left), min(start + RUN, width)):
                if found[column] >= bars[item]:
                    _insert(candidates, scores, bars, item, left + column, found[column])
                if found[column] >= column_bars[column]:
                    _insert(candidates, scores, bars, left + column, item, found[column])


@helper
def _any_reaches(found: Array, bars: Array, bar: float, start: int) -> bool:
    reaching = 0
    for step in range(RUN):
        at = np.uint64(start + step)
        reaching += (found[at] >= bar) | (found[at] >= bars[at])
    return reaching > 0


@helper
def _insert(
    candidates: Array, scores: Array, bars: Array, item: int, candidate: int, score: float
) -> None:
    place = TOP
    while place and (
        score > scores[item, place - 1]
        or (score == scores[item, place - 1] and candidate < candidates[item, place - 1])
    ):
        if place < TOP:
            candidates[item, place] = candidates[item, place - 1]
            scores[item, place] = scores[item, place - 1]
        place -= 1
    if place < TOP:
        candidates[item, place], scores[item, place] = candidate, score
        bars[item] = scores[item, TOP - 1]
