"""The contenders in model_builds.py.

Each function imports its library and returns the work to time: from a users × movies matrix in
memory to a sparse movies × movies matrix with each row's best scores.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.sparse import csr_array, csr_matrix, diags_array, vstack

from models_catalog.similarity.lists import NO_MOVIE, TOP

Work = Callable[[csr_array], csr_array]
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# The cosine libraries count a movie as its own nearest neighbour.
WITH_ITSELF = TOP + 1
BLOCK = 200


def ours(name: str) -> Work:
    from models_catalog.ratings import Ratings
    from models_catalog.similarity.interface import Corpus
    from models_catalog.similarity.registry import model_class

    model = model_class(name)

    def work(matrix: csr_array) -> csr_array:
        users, movies = np.arange(matrix.shape[0]), np.arange(matrix.shape[1], dtype=np.int32)
        ratings = Ratings(users, movies, matrix.indptr, matrix.indices, matrix.data)
        lists = model(Corpus(movies=list, ratings=lambda: ratings)).lists()
        listed = lists.candidates != NO_MOVIE
        cells = listed.nonzero()[0], lists.candidates[listed]
        return csr_array((lists.scores[listed], cells), (len(movies), len(movies)))

    return work


def similaripy() -> Work:
    from similaripy import cosine

    options = {"k": WITH_ITSELF, "verbose": False, "format_output": "csr", "num_threads": THREADS}
    return lambda matrix: cosine(matrix.T, **options)


def sparse_dot_topn() -> Work:
    from sparse_dot_topn import sp_matmul_topn

    def work(matrix: csr_array) -> csr_array:
        unit = csr_matrix(matrix @ diags_array(matrix.power(2).sum(axis=0) ** -0.5))
        return sp_matmul_topn(unit.T.tocsr(), unit, WITH_ITSELF, n_threads=THREADS)

    return work


def implicit() -> Work:
    from implicit.nearest_neighbours import CosineRecommender

    def work(matrix: csr_array) -> csr_array:
        model = CosineRecommender(K=WITH_ITSELF, num_threads=THREADS)
        model.fit(csr_matrix(matrix), show_progress=False)
        return model.similarity

    return work


def lenskit() -> Work:
    """The steps of ItemKNNScorer.train without its centring, which makes another measure."""
    import pyarrow as pa
    from lenskit import _accel
    from lenskit.data.matrix import SparseRowArray
    from lenskit.parallel import initialize

    initialize(threads=THREADS)

    def work(matrix: csr_array) -> csr_array:
        unit = matrix @ diags_array(matrix.power(2).sum(axis=0) ** -0.5)
        by_user, by_movie = (SparseRowArray.from_scipy(side.tocsr()) for side in (unit, unit.T))
        chunks = _accel.knn.compute_similarities(by_user, by_movie, unit.shape, 1e-9, TOP, None)
        return SparseRowArray.from_array(pa.chunked_array(chunks).combine_chunks()).to_scipy()

    return work


def scipy_pearson() -> Work:
    def work(matrix: csr_array) -> csr_array:
        by_user = matrix.astype(np.float64)
        powers = [(by_user != 0).astype(np.float64), by_user, by_user.power(2)]
        block = partial(_pearson_block, [power.T.tocsr() for power in powers], powers)
        with ThreadPoolExecutor(THREADS) as pool:
            return vstack(list(pool.map(block, range(0, matrix.shape[1], BLOCK))))

    return work


def _pearson_block(by_movie: list[csr_array], by_user: list[csr_array], first: int) -> csr_array:
    n, x, xx, y, xy, yy = (
        (by_movie[own][first : first + BLOCK] @ by_user[other]).toarray()
        for own, other in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (0, 2)]
    )
    spread = np.sqrt((n * xx - x * x) * (n * yy - y * y))
    scores = np.divide(n * xy - x * y, spread, out=np.zeros_like(n), where=spread > 0)
    np.fill_diagonal(scores[:, first:], 0)
    best = np.argpartition(-scores, TOP)[:, :TOP]
    kept = np.take_along_axis(scores, best, 1).clip(min=0)
    return csr_array((kept.ravel(), best.ravel(), np.arange(len(n) + 1) * TOP), scores.shape)
