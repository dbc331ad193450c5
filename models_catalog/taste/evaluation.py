"""The paper's protocol (section 4.2): cross-validation within each user's ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.model_selection import KFold
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import threadpool_limits

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.ratings import FEWEST_STARS, MOST_STARS, Ratings
from models_catalog.taste.features import Features, Floats
from models_catalog.taste.hybrid import Movies
from models_catalog.taste.interface import Evidence, TasteModel
from models_catalog.taste.registry import CLIQUES, MODELS
from models_catalog.taste.summarising import stars_matrix

MIN_RATINGS = 350
FOLDS = 10
# How many users are evaluated unless more are asked for. Each costs more in a large release.
SAMPLE, LARGE_SAMPLE, LARGE_RELEASE = 100, 20, 2_000_000
# A process takes as long to start as a few users take.
USERS_PER_WORKER = 4

Positions = NDArray[np.intp]


class Score(NamedTuple):
    correlation: float
    rmse: float


@dataclass(frozen=True)
class Protocol:
    # How many ratings a model learns from. None is the paper's nine tenths.
    known: int | None = None
    seed: int = 0

    @property
    def fewest_ratings(self) -> int:
        return (self.known or 0) + FOLDS

    def splits(self, count: int) -> list[tuple[Positions, Positions]]:
        """Ten pairs of training and test positions. They depend on no rating's value."""
        if self.known is None:
            return list(KFold(FOLDS, shuffle=True, random_state=self.seed).split(range(count)))
        rng = np.random.default_rng(self.seed)
        orders = (rng.permutation(count) for _ in range(FOLDS))
        return [(order[: self.known], order[self.known :]) for order in orders]


@dataclass(frozen=True)
class Trial:
    """Predictions of some of one user's ratings."""

    movies: Movies
    stars: Floats
    # By model: a row for each round over `movies`, with NaN for those that it trained on.
    predictions: dict[str, Floats]

    def score(self, model: str) -> Score:
        rounds = [(row, np.isfinite(row)) for row in self.predictions[model]]
        return mean_score([_score(row[tested], self.stars[tested]) for row, tested in rounds])


@dataclass(frozen=True)
class UserResult:
    user_id: int
    whole: Trial
    # The cliques on the movies that have all seven features, if the user rated enough of those.
    reduced: Trial | None


def mean_score(scores: Sequence[Score]) -> Score:
    return Score(*np.mean(scores, axis=0).tolist())


def eligible_users(ratings: Ratings) -> list[int]:
    return list(ratings.user_ids[np.diff(ratings.starts) >= MIN_RATINGS].tolist())


def sample_users(ratings: Ratings, size: int | None, seed: int) -> list[int]:
    users = eligible_users(ratings)
    if not users:
        raise InputError(f"No user has {MIN_RATINGS} ratings or more. Name some with --users.")
    size = size or (LARGE_SAMPLE if len(ratings.values) > LARGE_RELEASE else SAMPLE)
    return sorted(np.random.default_rng(seed).permutation(users)[:size].tolist())


def evaluate(
    ratings: Ratings,
    features: Features,
    user_ids: Sequence[int],
    protocol: Protocol,
    progress: Progress = silent,
    workers: int = 1,
) -> list[UserResult]:
    rows = {id: _row_of(id, ratings, protocol) for id in user_ids}
    stars, results = stars_matrix(ratings, features), []
    work = (delayed(_evaluate_user)(stars, features, *user, protocol) for user in rows.items())
    progress("Evaluating users", 0, len(rows))
    for result in Parallel(min(workers, len(rows) // USERS_PER_WORKER or 1), return_as="generator")(
        work
    ):
        results.append(result)
        progress("Evaluating users", len(results), len(rows))
    return results


def _row_of(user_id: int, ratings: Ratings, protocol: Protocol) -> int:
    [rows] = (ratings.user_ids == user_id).nonzero()
    if not len(rows):
        raise InputError(f"There is no user {user_id} in the ratings.")
    count = np.diff(ratings.starts)[rows[0]]
    if count < protocol.fewest_ratings:
        needed = protocol.fewest_ratings
        raise InputError(f"User {user_id} has {count} ratings, and this test needs {needed}.")
    return int(rows[0])


def _evaluate_user(
    matrix: sparse.csr_array, features: Features, user_id: int, row: int, protocol: Protocol
) -> UserResult:
    own = slice(*matrix.indptr[row : row + 2])
    movies, stars = np.array(matrix.indices[own]), np.array(matrix.data[own], float)
    evidence = Evidence(features, matrix[np.delete(np.arange(matrix.shape[0]), row)])
    complete, reduced = features.complete(movies), None
    # The matrices are small, and BLAS threads would spend their time waiting for each other.
    with threadpool_limits(1):
        whole = _try(MODELS, evidence, movies, stars, protocol)
        if complete.sum() >= protocol.fewest_ratings:
            reduced = _try(CLIQUES, evidence, movies[complete], stars[complete], protocol)
    return UserResult(user_id, whole, reduced)


def _try(
    models: Mapping[str, TasteModel],
    evidence: Evidence,
    movies: Movies,
    stars: Floats,
    protocol: Protocol,
) -> Trial:
    # Folds add up to one round over all the movies. Each draw of a few known ones is its own.
    rounds = FOLDS if protocol.known else 1
    predictions = {name: np.full((rounds, len(movies)), np.nan) for name in models}
    for number, (train, test) in enumerate(protocol.splits(len(movies))):
        for name, model in models.items():
            predicted = model(evidence, movies[train], stars[train], movies[test])
            predictions[name][number % rounds, test] = predicted.clip(FEWEST_STARS, MOST_STARS)
    return Trial(movies, stars, dict(predictions))


def _score(predicted: Floats, actual: Floats) -> Score:
    """A prediction that never varies has no correlation, and counts as 0."""
    varies = min(np.ptp(predicted), np.ptp(actual)) > 1e-6
    correlation = np.corrcoef(predicted, actual)[0, 1] if varies else 0
    return Score(float(correlation), float(np.sqrt(np.mean((predicted - actual) ** 2))))
