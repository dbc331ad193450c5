"""Signs of careless play. Each function takes one row per answer and gives one per participant.

Rows are sorted by participant and then in the order the answers were given.
"""

import numpy as np

from labelling.analysis.stats.counts import SKIP, Array, tally


def median_pace(participant: Array, task: Array, time: Array, participants: int) -> Array:
    """Median seconds between successive answers in one task; NaN where there are no times."""
    gap = np.diff(time)
    known = (np.diff(task) == 0) & ~np.isnan(gap)
    owner, gap = participant[1:][known], gap[known]
    bounds = owner.searchsorted(np.arange(1, participants))
    pace = [np.median(gaps) if len(gaps) else np.nan for gaps in np.split(gap, bounds)]
    return np.array(pace[:participants])


def longest_run(participant: Array, answer: Array, participants: int) -> Array:
    """The most equal answers in a row, across tasks."""
    starts = np.flatnonzero(np.diff(participant * 3 + answer, prepend=-1))
    longest = np.zeros(participants, np.int64)
    np.maximum.at(longest, participant[starts], np.diff(starts, append=len(answer)))
    return longest


def agreement_with_others(
    participant: Array, pair: Array, answer: Array, trusted: Array, participants: int
) -> tuple[Array, Array]:
    """The share of other people's answers to the same pairs that match, and the pairs compared.

    Each pair weighs the same. Skips are left out, and only `trusted` rows serve as the others.
    """
    counts = tally(pair[trusted], answer[trusted], int(pair.max(initial=-1)) + 1)
    others = counts[:, :SKIP].sum(axis=1)[pair] - trusted
    matching = counts[pair, answer] - trusted
    rows = (answer != SKIP) & (others > 0)
    compared = np.bincount(participant[rows], minlength=participants)
    matched = np.bincount(participant[rows], matching[rows] / others[rows], participants)
    return matched / np.where(compared, compared, np.nan), compared
