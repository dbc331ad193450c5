"""Weighted and assisted estimates, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from labelling.analysis.stats.assisting import Corrections
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, tally_by_model

PEOPLE, MOVIES, CARDS = 9, 12, 6
TASKS = PEOPLE * MOVIES
PARTICIPANT, MOVIE = np.indices((PEOPLE, MOVIES)).reshape(2, -1)
TASK = np.repeat(np.arange(TASKS), CARDS)
WEIGHT = np.tile([1.0, 1, 1, 1, 4, 12], TASKS)


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    lean = rng.normal(0, 0.6, PEOPLE)[PARTICIPANT] + rng.normal(0, 0.6, MOVIES)[MOVIE]
    appeal = rng.normal(0, 1, len(TASK))
    said = (appeal + lean[TASK] + rng.normal(0, 0.5, len(TASK)) > 0).astype(float)
    answer = np.where(said, SIMILAR, NOT_SIMILAR)
    mass = tally_by_model(TASK, answer, np.ones((len(TASK), 1), np.uint8), TASKS, WEIGHT)
    return said, answer, mass, 1 / (1 + np.exp(-appeal)) - 0.5


def weighted_mean(values):
    fit = sm.WLS(values, np.ones(len(values)), WEIGHT).fit()
    return fit.params[0], cov_cluster_2groups(fit, PARTICIPANT[TASK], MOVIE[TASK])[0].item()


def measured(mass):
    precisions = Precisions(PARTICIPANT, MOVIE, mass)
    return precisions.estimate(0), precisions.variance(0)


def test_a_weighted_precision_and_its_variance_match(sample):
    said, _, mass, _ = sample
    assert measured(mass) == pytest.approx(weighted_mean(said))


def test_an_assisted_precision_is_the_regression_estimate(sample):
    said, answer, mass, excess = sample
    within_tasks = np.column_stack([excess, np.eye(TASKS)[TASK]])
    slope = sm.WLS(said, within_tasks, WEIGHT).fit().params[0]
    corrections = Corrections.of(TASK, answer, WEIGHT[:, None], excess[:, None], TASKS)
    assert corrections.strength == pytest.approx(slope)
    assert measured(corrections.applied_to(mass)) == pytest.approx(
        weighted_mean(said - slope * excess)
    )


@pytest.mark.parametrize("scale", [0, -1])
def test_a_constant_or_contrary_judge_changes_nothing(sample, scale):
    _, answer, mass, excess = sample
    corrections = Corrections.of(TASK, answer, WEIGHT[:, None], scale * excess[:, None], TASKS)
    assert measured(corrections.applied_to(mass)) == measured(mass)
