"""Scoring any pair with the model behind a build."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models_catalog.models import Build
from models_catalog.progress import Progress, silent
from models_catalog.similarity.builds import load_lists, load_vectors
from models_catalog.similarity.dense import cosines
from models_catalog.similarity.embedding import Embedding
from models_catalog.similarity.interface import Corpus, ScoresPairs
from models_catalog.similarity.learned.model import Learned, Weights
from models_catalog.similarity.learned.signals import Signals
from models_catalog.similarity.registry import EMBEDDING, is_learned, model_class
from models_catalog.similarity.without_tmdb import without_tmdb


@dataclass(frozen=True)
class ImportedVectors:
    ids: NDArray[np.int32]
    units: NDArray[np.float32]

    def score(self, firsts: ArrayLike, seconds: ArrayLike) -> NDArray[np.float64]:
        return cosines(self.ids, self.units, firsts, seconds)


def pair_scorer(build: Build, corpus: Corpus) -> ScoresPairs | None:
    """None for a model that has only its lists."""
    if (vectors := load_vectors(build)) is not None:
        return ImportedVectors(load_lists(build).movie_ids, vectors)
    if build.from_tmdb or "file" in build.inputs:
        return None
    if is_learned(build.name):
        return learned_as_built(build, corpus, unseen=False)
    if build.name == EMBEDDING:
        return Embedding.as_built(corpus, build.parameters)
    model = model_class(build.name)(corpus)
    return model if isinstance(model, ScoresPairs) else None


def learned_as_built(
    build: Build, corpus: Corpus, progress: Progress = silent, *, unseen: bool
) -> Learned:
    parameters = build.parameters
    corpus = corpus if parameters["with_tmdb"] else without_tmdb(corpus)
    embedding = parameters["embedding"] and Embedding.as_built(corpus, parameters["embedding"])
    weights = Weights.from_json(parameters["weights"])
    return Learned(Signals(corpus, embedding, progress), weights, unseen)
