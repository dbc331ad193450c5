"""Boiling a ratings matrix down to a `Crowd`. This is the heavy part of the hybrid."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

from models_catalog.ratings import Ratings
from models_catalog.taste.crowd import FEATURE_WORTH, LIKED, Crowd, enthusiasm, popularity
from models_catalog.taste.features import NO_TAG, Features, Floats, Tags, tag_weights

# Factors come from at most this many users, so that their cost is the same for any release.
PANEL = 8192
FACTORS = 96
POWER_STEPS = 3
BIAS_ROUNDS = 3
# Per user, so that affinities have one scale for panels of every size.
CHOICE_RIDGE = 1.8
# How far each kind of tag may move a movie's expected rating.
TAG_SCALES = {
    "genres": 1.0, "directors": 0.6, "writers": 0.5, "cast": 0.5, "countries": 0.4, "mpaa": 0.5
}  # fmt: skip


def stars_matrix(ratings: Ratings, features: Features) -> sparse.csr_array:
    """Users by the movies of `features`, which may include some left from an earlier release."""
    columns, width = ratings.columns, len(features.movie_ids)
    if len(ratings.movie_ids) < width:
        columns = np.searchsorted(features.movie_ids, ratings.movie_ids).astype(np.int32)[columns]
    # SciPy would widen the columns to match 64-bit starts.
    parts = ratings.as_stars().values, columns, ratings.starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(ratings.user_ids), width))


def with_values(matrix: sparse.sparray, values: Floats) -> sparse.sparray:
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def summarise(stars: sparse.csr_array, features: Features) -> Crowd:
    seen = with_values(stars, np.ones_like(stars.data))
    counts = seen.sum(axis=0).astype(np.int64)
    mean = float(stars.data.sum(dtype=float) / max(stars.nnz, 1))
    generosity, surplus = _biases(stars, seen, counts, mean)
    expected = _from_features(features, counts, surplus / counts.clip(1))
    quality = (surplus + FEATURE_WORTH * expected) / (counts + FEATURE_WORTH)

    users = np.random.default_rng(0).permutation(stars.shape[0])[:PANEL]
    panel = stars[users].T.tocsr()
    liking = panel.data - (mean + generosity[users])[panel.indices]
    misses = liking - np.repeat(quality, np.diff(panel.indptr))
    squares, rated = (np.bincount(panel.indices, each, len(users)) for each in (misses**2, None))
    spread = np.sqrt((squares + 3.5) / (rated + 5))
    return Crowd(
        counts=counts,
        expected=(mean + expected).astype(np.float32),
        quality=(mean + quality).astype(np.float32),
        agreement=_factors(with_values(panel, liking / spread[panel.indices]), damping=10),
        audience=_factors(with_values(panel, (liking + 1.5).clip(0)), damping=3),
        choice=_choice_factors(with_values(panel, enthusiasm(panel.data))),
        raters=_bits(panel, panel.data > 0),
        fans=_bits(panel, panel.data >= LIKED),
        sampled=np.array([len(users) < stars.shape[0]]),
    )


def _biases(
    stars: sparse.csr_array, seen: sparse.csr_array, counts: NDArray[np.int64], mean: float
) -> tuple[Floats, Floats]:
    """Each user's generosity, and each movie's total of stars beyond its raters' usual ones."""
    rated = np.diff(stars.indptr)
    by_user, by_movie = stars.sum(axis=1) - mean * rated, stars.sum(axis=0) - mean * counts
    surplus = np.zeros(len(counts))
    for _ in range(BIAS_ROUNDS):
        generosity = (by_user - seen @ (surplus / (counts + 4)).astype(np.float32)) / (rated + 3)
        surplus = by_movie - generosity.astype(np.float32) @ seen
    return generosity, surplus


def _from_features(features: Features, counts: NDArray[np.int64], means: Floats) -> Floats:
    """Ridge regression of the movies' means on their features, trusting well-rated ones more."""
    numbers = np.column_stack([np.ones(len(counts)), features.scores, popularity(counts)])
    tags = [_one_hot(getattr(features, name)) * scale for name, scale in TAG_SCALES.items()]
    inputs = sparse.hstack([sparse.csr_array(numbers), *tags], format="csr")
    trust = np.sqrt(counts / (counts + FEATURE_WORTH))
    weights = lsqr(sparse.diags_array(trust) @ inputs, trust * means, 1, atol=1e-4, btol=1e-4)[0]
    return inputs @ weights


def _one_hot(tags: Tags) -> sparse.csr_array:
    present = tags != NO_TAG
    cells = tag_weights(tags)[present], (present.nonzero()[0], tags[present])
    return sparse.csr_array(cells, shape=(len(tags), tags.max() + 1))


def _factors(movies: sparse.csr_array, damping: float) -> Floats:
    """Short rows with nearly the same damped cosines."""
    scale = 1 / np.sqrt(movies.power(2).sum(axis=1) + damping)
    return _shortened((sparse.diags_array(scale) @ movies).astype(np.float32))


def _choice_factors(movies: sparse.csr_array) -> Floats:
    """Short rows whose dot products are nearly G / (G + ridge), G being those of `movies`."""
    rows = _shortened(movies)
    strengths, axes = np.linalg.eigh(rows.T @ rows)
    return rows @ (axes / np.sqrt(strengths + CHOICE_RIDGE * movies.shape[1]))


def _shortened(rows: sparse.csr_array) -> Floats:
    """Short rows with nearly the same dot products, by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((rows.shape[1], FACTORS), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
    return rows @ basis


def _bits(panel: sparse.csr_array, chosen: NDArray[np.bool_]) -> NDArray[np.uint8]:
    movies, users = (axis[chosen] for axis in panel.tocoo().coords)
    bits = np.zeros((panel.shape[0], panel.shape[1] // 8 + 1), np.uint8)
    np.add.at(bits.reshape(-1), movies * bits.shape[1] + users // 8, (1 << users % 8).astype("u1"))
    return bits
