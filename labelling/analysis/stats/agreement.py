"""How far participants agree, from each pair's tally. A skip is a missing value."""

from typing import TypedDict

from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, Array, ratio


class Agreement(TypedDict):
    pairs: int  # with two or more non-skip answers
    consensus: float | None  # the share of those on which nobody disagreed
    alpha: float | None  # Krippendorff's, nominal


def agreement(counts: Array) -> Agreement:
    repeated = counts[:, SIMILAR] + counts[:, NOT_SIMILAR] >= 2
    yes, no = counts[:, SIMILAR][repeated], counts[:, NOT_SIMILAR][repeated]
    observed = (yes * no / (yes + no - 1)).sum()
    expected = yes.sum() * no.sum() / (yes.sum() + no.sum() - 1)
    return {
        "pairs": len(yes),
        "consensus": ratio((yes * no == 0).sum(), len(yes)),
        "alpha": float(1 - observed / expected) if expected else None,
    }
