"""The paper's chi-squared tests, which treat answers as independent, and p-value corrections."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from labelling.analysis.stats.counts import Array


class ChiSquared(TypedDict):
    chi2: float | None
    df: int | None
    p: float | None


def equal_precision(table: Array) -> ChiSquared:
    """Pearson's test, without Yates's correction, on one (TP, FP) row per judged model."""
    table = table[table.sum(axis=1) > 0]
    return _test(table, np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1))


def equal_exposure(totals: Array) -> ChiSquared:
    return _test(totals, np.full(len(totals), totals.mean()))


def _test(observed: Array, expected: Array) -> ChiSquared:
    # Imported here because the API's schema reads this module's types when the URLs load.
    from scipy.special import chdtrc

    df = len(observed) - 1
    if df < 1 or not expected.all():
        return {"chi2": None, "df": None, "p": None}
    chi2 = float(((observed - expected) ** 2 / expected).sum())
    return {"chi2": chi2, "df": df, "p": float(chdtrc(df, chi2))}


def benjamini_hochberg(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjust for the false discovery rate among the tests that could be made."""
    ascending = np.sort([p for p in p_values if p is not None])
    scaled = ascending * len(ascending) / np.arange(1, len(ascending) + 1)
    return _in_given_order(p_values, ascending, np.minimum.accumulate(scaled[::-1])[::-1])


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjust for the chance of any false finding among the tests that could be made."""
    ascending = np.sort([p for p in p_values if p is not None])
    scaled = ascending * np.arange(len(ascending), 0, -1)
    return _in_given_order(p_values, ascending, np.maximum.accumulate(scaled))


def _in_given_order(
    p_values: Sequence[float | None], ascending: Array, adjusted: Array
) -> list[float | None]:
    lookup = dict(zip(ascending.tolist(), adjusted.clip(max=1).tolist(), strict=True))
    return [None if p is None else lookup[p] for p in p_values]
