"""Judged pairs, whether a study or a file brought them."""

from dataclasses import dataclass, field

import numpy as np

from labelling.analysis.scored import score
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, Array, Table
from labelling.labels.loading import load_ledger
from labelling.models import Study
from labelling.results.evaluation.shapes import Unmatched
from models_catalog.errors import InputError


@dataclass(frozen=True)
class Judged(Table):
    """Distinct (chosen movie, candidate) pairs, each with its majority's answer."""

    movie: Array
    candidate: Array
    similar: Array
    # Whether only TMDb's lists proposed the pair.
    from_tmdb: Array


@dataclass(frozen=True)
class Labels:
    source: str
    judged: Judged
    # Pairs that were only skipped, or whose answers tie.
    undecided: int
    simulated: bool = False
    unmatched: list[Unmatched] = field(default_factory=list)
    unmatched_rows: int = 0
    self_pairs: int = 0
    # Rows that repeat their participant's answer.
    duplicates: int = 0

    def require_pairs(self) -> None:
        if not len(self.judged):
            names = "; ".join(movie["movie"] for movie in self.unmatched[:3])
            hint = f" Movies that match none of the catalogue's: {names}…" if names else ""
            raise InputError(f"No pair in {self.source} is judged similar or not similar.{hint}")


def by_majority(
    movie: Array, candidate: Array, counts: Array, from_tmdb: Array
) -> tuple[Judged, int]:
    """The pairs that have a majority, in order of their ids, and the number that have none."""
    lead = counts[:, SIMILAR] - counts[:, NOT_SIMILAR]
    judged = Judged(movie, candidate, lead > 0, from_tmdb).take(lead != 0)
    return judged.take(np.lexsort((judged.candidate, judged.movie))), int((lead == 0).sum())


def study_labels(study: Study) -> Labels:
    """The answers that the scoreboard counts: none from those who withdrew or are excluded."""
    pairs = score(study, load_ledger(study)).pairs
    proposed, tmdb = pairs.ranks > 0, np.array([build.from_tmdb for build in study.builds])
    from_tmdb = proposed[:, tmdb].any(axis=1) & ~proposed[:, ~tmdb].any(axis=1)
    judged, undecided = by_majority(
        pairs.movie, pairs.candidate, pairs.counts, np.asarray(from_tmdb)
    )
    return Labels(f"study {study.slug}", judged, undecided, study.simulated)
