"""The model that compares movies by what their title, genres and plot mean."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models_catalog.progress import Progress, silent
from models_catalog.similarity.dense import VectorModel
from models_catalog.similarity.encoder import DEFAULT_ENCODER, Encoder
from models_catalog.similarity.interface import Corpus


class Embedding(VectorModel):
    """The cosine of two movies' sentence embeddings."""

    def __init__(
        self, corpus: Corpus, encoder: str = DEFAULT_ENCODER, progress: Progress = silent
    ) -> None:
        super().__init__(corpus)
        self._encoder, self._progress = Encoder(encoder), progress
        self.parameters = {"encoder": self._encoder.source, "sha256": self._encoder.digest}

    def vectors(self) -> NDArray[np.float32]:
        return self._encoder.encode(list(map(describe, self.corpus.movies)), self._progress)


def describe(movie: Mapping[str, Any]) -> str:
    parts = movie["title"], ", ".join(movie["genres"]), movie["plot"]
    return ". ".join(filter(None, parts))
