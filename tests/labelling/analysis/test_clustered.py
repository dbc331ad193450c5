import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from labelling.analysis.stats.clustered import Precisions


def crossed(participants, movies, *, seed=0, by_participant=0.6, by_movie=0.6, answers=6):
    """Everyone judges `answers` pairs of every movie, for each of two models."""
    rng = np.random.default_rng(seed)
    participant, movie = np.indices((participants, movies)).reshape(2, -1)
    lean = rng.normal(0, by_participant, (participants, 2))[participant]
    lean += rng.normal(0, by_movie, (movies, 2))[movie]
    said = rng.normal(lean[:, None], 1, (len(movie), answers, 2)) > 0
    return participant, movie, said


def tallied(said):
    similar = said.sum(axis=1)
    return np.stack([similar, said.shape[1] - similar, np.ones_like(similar)], axis=2)


def two_way_variance(values, participant, movie):
    fit = sm.OLS(values.ravel().astype(float), np.ones(values.size)).fit()
    groups = (ids.repeat(values.shape[1]) for ids in (participant, movie))
    return cov_cluster_2groups(fit, *groups)[0].item()


def test_a_balanced_study_matches_statsmodels():
    participant, movie, said = crossed(9, 12)
    precisions = Precisions(participant, movie, tallied(said))
    variance = two_way_variance(said[..., 0], participant, movie)
    assert precisions.variance(0) == pytest.approx(variance)

    p, level = said[..., 0].mean(), 2 * stats.norm.sf(stats.t.ppf(0.975, 8))
    size = p * (1 - p) / variance
    assert precisions.interval(0) == pytest.approx(
        proportion_confint(p * size, size, level, "wilson")
    )

    gaps = said[..., 0].astype(int) - said[..., 1]
    error = two_way_variance(gaps, participant, movie) ** 0.5
    [difference] = precisions.differences().values()
    assert difference.interval() == pytest.approx(
        stats.t.interval(0.95, 8, abs(gaps.mean()), error)
    )
    assert difference.p == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, 8))


def test_an_unbalanced_study_matches_the_matrix_form_of_the_leverage_correction():
    participant, movie, said = crossed(7, 9)
    kept = np.random.default_rng(1).random(len(movie)) < (participant + 2) / 8
    participant, movie, said = participant[kept], movie[kept], said[kept]
    residuals = said[..., 0] - said[..., 0].mean()

    def one_way(groups):
        total = 0
        for group in set(groups):
            own = residuals[groups == group].ravel()
            values, vectors = np.linalg.eigh(np.eye(len(own)) - 1 / residuals.size)
            total += (vectors @ np.diag(values**-0.5) @ vectors.T @ own).sum() ** 2
        return total / residuals.size**2

    expected = one_way(participant) + one_way(movie) - one_way(np.arange(len(movie)))
    assert Precisions(participant, movie, tallied(said)).variance(0) == pytest.approx(expected)


@pytest.mark.parametrize("size", [(4, 30), (30, 4)])
def test_too_few_participants_or_movies_give_no_interval(size):
    participant, movie, said = crossed(*size)
    precisions = Precisions(participant, movie, tallied(said))
    assert (precisions.interval(0), precisions.differences()) == (None, {})


def test_models_that_share_every_answer_do_not_differ():
    participant, movie, said = crossed(8, 8)
    [difference] = Precisions(participant, movie, tallied(said[..., [0, 0]])).differences().values()
    assert (difference.estimate, difference.p) == (0, 1)


def test_unanimous_answers_still_leave_room_for_doubt():
    participant, movie, said = crossed(6, 6)
    said[:] = [True, False]
    precisions = Precisions(participant, movie, tallied(said))
    assert precisions.interval(0)[0] < 0.6
    [difference] = precisions.differences().values()
    assert 0.001 < difference.p < 0.05


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_an_interval_surrounds_its_estimate_on_any_counts(seed, most):
    counts = np.random.default_rng(seed).integers(0, most + 1, (49, 2, 3))
    precisions = Precisions(*np.indices((7, 7)).reshape(2, -1), counts)
    low, high = precisions.interval(0)
    assert 0 <= low < counts[:, 0, 0].sum() / counts[:, 0, :2].sum() < high <= 1
