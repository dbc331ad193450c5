"""Movies described by the company they keep."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from models_catalog.similarity.dense import VectorModel, unit_rows
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.lists import NO_MOVIE, positions_in
from models_catalog.similarity.tfidf import term_counts, weighted
from models_catalog.similarity.words import fold


class Neighbourhoods(VectorModel):
    """The summed genres and embeddings of a movie's pooled candidates.

    One plot or list of genres is a noisy account of a movie's kind; dozens of them are less so.
    """

    def __init__(
        self, corpus: Corpus, pool: NDArray[np.int32], embedding: VectorModel | None
    ) -> None:
        super().__init__(corpus)
        self._pool, self._embedding = pool, embedding

    def vectors(self) -> NDArray[np.float32]:
        genres = weighted(term_counts((movie["genres"] for movie in self.corpus.movies), fold))
        parts = [genres.T.astype(np.float32).toarray()]
        if self._embedding:
            parts.append(self._embedding.units)
        # What all movies have in common would otherwise dominate every sum.
        content = np.hstack([unit_rows(part - part.mean(axis=0)) for part in parts])
        rows, places = (self._pool != NO_MOVIE).nonzero()
        columns = positions_in(self.corpus.movie_ids, self._pool[rows, places])
        size = len(content), len(content)
        return csr_array((np.ones(len(rows), np.float32), (rows, columns)), size) @ content
