"""Tests that keep their error rate however often one looks, and whenever one stops.

Without a planned size this is Robbins's normal mixture, as in Waudby-Smith et al.'s asymptotic
confidence sequences. With one, it is O'Brien and Fleming's boundary, which saves nearly all of the
error rate for the look at that size. docs/method.md derives both.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.intervals import ALPHA, Difference, Interval

# The mixture is at its sharpest at about eight times this many participants.
MIXTURE_SCALE = 3
# How much higher the boundary stands just before the planned size than at it.
EARLY_PENALTY = 1.3
# With a planned size, the mixture keeps this share, so that overwhelming evidence need not wait.
MIXTURE_SHARE = 0.05
# Beyond this, a p-value is zero as a float.
LARGEST_SCORE = 37
_SCORES = np.linspace(0, LARGEST_SCORE, 3701)


@dataclass(frozen=True)
class Look:
    """The simulator gives arrays, for many looks at once."""

    participants: int | Array
    # The share of the planned size who are done, or None without a planned size.
    progress: float | Array | None

    def p(self, z: Array) -> Array:
        """The least error rate at which a normal score of `z` crosses the boundary now."""
        weight = self.participants / MIXTURE_SCALE
        mixture = np.sqrt(1 + weight) * np.exp(-(z**2) * weight / (1 + weight) / 2)
        if self.progress is None:
            return np.minimum(mixture, 1)
        z = z * np.where(self.progress < 1, np.sqrt(self.progress) / EARLY_PENALTY, 1)
        # By reflection: to end beyond z, or to end short of it after touching the early boundary.
        planned = 2 * (ndtr(-z) + ndtr(-(2 * EARLY_PENALTY - 1) * z))
        return np.minimum(np.minimum(planned / (1 - MIXTURE_SHARE), mixture / MIXTURE_SHARE), 1)

    def interval(self, difference: Difference) -> Interval:
        """Holds the true difference at every look at once, in 95% of studies."""
        score = _SCORES[np.argmax(self.p(_SCORES) < ALPHA)]
        return difference.interval(2 * ndtr(-score))
