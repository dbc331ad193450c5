import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelling.analysis.stats.agreement import agreement


@given(st.lists(st.tuples(*[st.integers(0, 6)] * 3), max_size=30))
def test_alpha_matches_the_krippendorff_package(rows):
    counts = np.array([(2, 1, 0), *rows])
    expected = krippendorff.alpha(value_counts=counts[:, :2], level_of_measurement="nominal")
    assert agreement(counts)["alpha"] == pytest.approx(expected)


def test_consensus_needs_two_answers_other_than_skips():
    result = agreement(np.array([(2, 0, 5), (0, 3, 0), (4, 1, 0), (1, 0, 4), (0, 0, 2)]))
    assert (result["pairs"], result["consensus"]) == (3, 2 / 3)


def test_alpha_is_unknown_when_every_answer_is_the_same():
    assert agreement(np.array([(2, 0, 0), (3, 0, 1)])) == {
        "pairs": 2,
        "consensus": 1,
        "alpha": None,
    }
