"""Movies placed by who rated them, so that two can be close without sharing a rater."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from models_catalog.similarity.dense import VectorModel
from models_catalog.similarity.lists import positions_in

FACTORS = 32


class RatingFactors(VectorModel):
    """A truncated SVD of who rated what, in which every user's row has unit length."""

    def vectors(self) -> NDArray[np.float32]:
        from sklearn.utils.extmath import randomized_svd  # Slow to import.

        ratings = self.corpus.ratings
        lengths = np.diff(ratings.starts)
        shape = len(lengths), len(ratings.movie_ids)
        # The extra row answers for movies outside the ratings' release.
        vectors = np.zeros((shape[1] + 1, min(FACTORS, *shape)), np.float32)
        if len(ratings.columns):
            values = (np.maximum(lengths, 1) ** -0.5).astype(np.float32).repeat(lengths)
            matrix = csr_array((values, ratings.columns, ratings.starts.astype(np.int32)), shape)
            _, strengths, factors = randomized_svd(
                matrix, vectors.shape[1], n_iter=3, random_state=0
            )
            rated = matrix.sum(axis=0) > 0
            vectors[:-1][rated] = (factors.T * np.sqrt(strengths))[rated]
        return vectors[positions_in(ratings.movie_ids, self.corpus.movie_ids)]
