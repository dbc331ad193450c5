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
    return _test(totals, np.full(len(totals), totals.sum() / max(len(totals), 1)))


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
    adjusted = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    lookup = dict(zip(ascending.tolist(), adjusted.tolist(), strict=True))
    return [None if p is None else lookup[p] for p in p_values]


def holm(p_values: Array) -> Array:
    """Adjust the last axis for the chance of any false finding. NaN is a test not made."""
    order, made = p_values.argsort(axis=-1), (~np.isnan(p_values)).sum(axis=-1, keepdims=True)
    scaled = np.take_along_axis(p_values, order, -1) * (made - np.arange(p_values.shape[-1]))
    adjusted = np.maximum.accumulate(scaled, axis=-1).clip(max=1)
    return np.take_along_axis(adjusted, order.argsort(axis=-1), -1)
