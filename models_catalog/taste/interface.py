"""What every taste model is given, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from scipy import sparse

from models_catalog.taste.features import Features, Floats
from models_catalog.taste.hybrid import Hybrid, Movies
from models_catalog.taste.summarising import summarise


@dataclass(frozen=True)
class Evidence:
    """All that a model may know besides the training ratings. The person is not among `others`."""

    features: Features
    others: sparse.csr_array

    @cached_property
    def by_movie(self) -> sparse.csc_array:
        return self.others.tocsc()

    @cached_property
    def hybrid(self) -> Hybrid:
        return Hybrid(self.features, summarise(self.others, self.features))


class TasteModel(Protocol):
    def __call__(self, evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
        """Predict the stars for `wanted` of someone who gave `stars` to `rated`.

        Movies are rows of `evidence.features`. Every movie gets a prediction.
        """
