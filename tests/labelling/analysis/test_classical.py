import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from statsmodels.stats.multitest import multipletests

from labelling.analysis.stats.classical import (
    benjamini_hochberg,
    equal_exposure,
    equal_precision,
    holm,
)


def test_the_papers_totals_give_its_test_of_exposure():
    test = equal_exposure(np.array([1035, 1218, 1149, 1091]))
    assert (round(test["chi2"], 2), round(test["p"], 5), test["df"]) == (16.44, 0.00092, 3)


@given(st.lists(st.tuples(st.integers(1, 900), st.integers(1, 900)), min_size=2, max_size=6))
def test_equal_precision_matches_scipy(rows):
    test, expected = equal_precision(np.array(rows)), chi2_contingency(rows, correction=False)
    assert [test["chi2"], test["p"]] == pytest.approx([expected.statistic, expected.pvalue])


def test_a_model_without_answers_is_left_out_of_the_test():
    table = np.array([[30, 10], [0, 0], [12, 20]])
    assert equal_precision(table) == equal_precision(table[[0, 2]])


@pytest.mark.parametrize("table", [[[5, 3]], [[5, 0], [9, 0]], [[0, 0], [0, 0]]])
def test_a_table_that_cannot_be_tested_gives_nothing(table):
    assert equal_precision(np.array(table)) == {"chi2": None, "df": None, "p": None}


P_VALUES = [0.04, 0.001, 0.04, 0.9, 0.012, 0.013, 0.6]


def test_benjamini_hochberg_matches_statsmodels_and_passes_over_missing_tests():
    expected = multipletests(P_VALUES, method="fdr_bh")[1]
    assert benjamini_hochberg([None, *P_VALUES]) == pytest.approx([None, *expected])


def test_holm_matches_statsmodels_and_passes_over_missing_tests():
    expected = multipletests(P_VALUES, method="holm")[1]
    assert holm(np.array([np.nan, *P_VALUES])) == pytest.approx([np.nan, *expected], nan_ok=True)
