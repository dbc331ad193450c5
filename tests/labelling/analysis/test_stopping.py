import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from labelling.analysis.stats.intervals import Difference
from labelling.analysis.stats.ruling import normal_score
from labelling.analysis.stats.stopping import MIXTURE_SCALE, Look


def scores(steps, drift=0.0, walks=20_000):
    """The normal score after each of `steps` participants; `drift` is its mean at the last."""
    rng = np.random.default_rng(0)
    sums = rng.normal(drift / steps**0.5, 1, (walks, steps)).cumsum(axis=1)
    return abs(sums) / np.sqrt(np.arange(1, steps + 1))


@pytest.mark.parametrize("planned", [True, False])
def test_a_look_after_every_participant_keeps_the_error_rate(planned):
    z = scores(400)
    p = [Look(n, n / 400 if planned else None).p(z[:, n - 1]) for n in range(1, 401)]
    assert (z > 1.96).any(axis=1).mean() > 0.4
    assert 0.01 < (np.min(p, axis=0) < 0.05).mean() < 0.053


@pytest.mark.parametrize("drift", [1, 2, 2.8])
def test_the_planned_look_keeps_nearly_all_of_a_single_looks_power(drift):
    z = scores(1, drift)[:, 0]
    assert 0 < (z > 1.96).mean() - (Look(100, 1).p(z) < 0.05).mean() < 0.02


def test_the_open_ended_p_is_one_over_the_mixtures_likelihood_ratio():
    n, z = 30, 3.1

    def ratio(mean):
        prior = stats.norm.pdf(mean, scale=MIXTURE_SCALE**-0.5)
        return np.exp(mean * z * n**0.5 - n * mean**2 / 2) * prior

    assert Look(n, None).p(np.array(z)) == pytest.approx(1 / integrate.quad(ratio, -9, 9)[0])


def test_overwhelming_evidence_counts_while_nobody_is_done_yet():
    assert Look(30, 0).p(np.array(3.5)) > 0.05 > Look(30, 0).p(np.array(5))


@given(st.floats(0, 0.5), st.integers(5, 500), st.sampled_from([None, 0, 0.3, 0.99, 1]))
def test_an_interval_leaves_out_zero_when_its_test_does(estimate, participants, progress):
    look, difference = Look(participants, progress), Difference(estimate, 0.002, participants)
    score = normal_score(np.array(estimate / difference.error), np.array(difference.df))
    p, (low, high) = look.p(score), look.interval(difference)
    assert p >= difference.p and low < difference.interval()[0]
    assert (low > 0) == (p < 0.05) or abs(p - 0.05) < 0.003
    assert estimate < high
