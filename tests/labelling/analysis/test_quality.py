import numpy as np
from numpy.testing import assert_array_equal

from labelling.analysis.stats.counts import NOT_SIMILAR as NO
from labelling.analysis.stats.counts import SIMILAR as YES
from labelling.analysis.stats.counts import SKIP
from labelling.analysis.stats.quality import agreement_with_others, longest_run, median_pace


def test_pace_leaves_out_pauses_between_tasks_and_unknown_times():
    participant, task = np.array([0, 0, 0, 0, 0, 2, 2]), np.array([0, 0, 0, 1, 1, 2, 2])
    time = np.array([0, 2, 5, 900, 910, np.nan, np.nan])
    assert_array_equal(median_pace(participant, task, time, 3), [3, np.nan, np.nan])


def test_a_run_ends_with_its_participant():
    participant, answer = np.array([0, 0, 0, 1, 1, 1, 1]), np.array([NO, *[YES] * 5, SKIP])
    assert longest_run(participant, answer, 3).tolist() == [2, 3, 0]


def test_agreement_compares_with_trusted_others_only():
    rows = [(0, 0, YES), (0, 1, NO), (1, 0, YES), (1, 1, SKIP), (2, 0, NO), (2, 1, NO)]
    participant, pair, answer = np.array(rows).T
    share, compared = agreement_with_others(participant, pair, answer, participant != 2, 3)
    assert (share.tolist(), compared.tolist()) == ([1, 1, 0.5], [1, 1, 2])
