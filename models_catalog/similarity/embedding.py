"""The model that compares movies by what their title, genres and plot mean."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.similarity.dense import VectorModel
from models_catalog.similarity.encoder import Encoder
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.registry import DEFAULT_ENCODER


class Embedding(VectorModel):
    """The cosine of two movies' sentence embeddings."""

    fields = ("title", "genres", "plot")

    def __init__(self, corpus: Corpus, encoder: str = DEFAULT_ENCODER) -> None:
        super().__init__(corpus)
        self._encoder = Encoder(encoder)
        self._progress: Progress = silent
        self.parameters = {"encoder": self._encoder.source, "sha256": self._encoder.digest}

    @classmethod
    def as_built(cls, corpus: Corpus, parameters: Mapping[str, Any]) -> Self:
        model = cls(corpus, parameters["encoder"])
        if model.parameters["sha256"] != parameters["sha256"]:
            raise InputError(f"{parameters['encoder']} has changed since the build. Build again.")
        return model

    def lists(self, progress: Progress = silent) -> Lists:
        self._progress = progress
        return super().lists(progress)

    def vectors(self) -> NDArray[np.float32]:
        return self._encoder.encode(list(map(describe, self.corpus.movies)), self._progress)


def describe(movie: Mapping[str, Any]) -> str:
    parts = movie["title"], ", ".join(movie["genres"]), movie["plot"]
    return ". ".join(filter(None, parts))
