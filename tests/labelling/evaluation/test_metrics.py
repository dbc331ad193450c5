import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from labelling.results.evaluation.labels import Judged
from labelling.results.evaluation.metrics import auc, list_figures
from models_catalog.similarity.lists import TOP, Lists


def judged_of(pairs):
    ids = np.array(list(pairs)).T
    return Judged(*ids, np.array(list(pairs.values())), np.zeros(len(pairs), bool))


def lists_of(candidates):
    lists = Lists.empty(np.array(sorted(candidates), np.int32))
    for row, movie in zip(lists.candidates, sorted(candidates), strict=True):
        row[: len(candidates[movie])] = candidates[movie]
    return lists


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([np.nan, -2, 0, 0.5, 1])), min_size=1))
def test_auc_is_scikit_learns_with_unscored_pairs_last(rows):
    similar, scores = zip(*rows, strict=True)
    found = auc(
        judged_of({(n % 7, n): yes for n, yes in enumerate(similar)}), np.array(scores, float)
    )
    if len(set(similar)) == 1:
        assert found.value is found.interval is None
        return
    assert found.value == pytest.approx(roc_auc_score(similar, np.nan_to_num(scores, nan=-9)))
    low, high = found.interval or (0, 1)
    assert 0 <= low <= found.value <= high <= 1


@pytest.mark.parametrize("seed", range(5))
def test_ndcg_is_trec_evals_on_judged_pairs(seed):
    rng = np.random.default_rng(seed)
    pairs = {
        (m, c): bool(rng.random() < 0.6)
        for m in range(12)
        for c in rng.permutation(60)[: m * 5 + 1]
    }
    candidates = {m: rng.permutation(60)[: rng.integers(1, TOP + 1)] for m in range(1, 14)}
    qrels = [ir_measures.Qrel(str(m), str(c), int(yes)) for (m, c), yes in pairs.items()]
    run = [
        ir_measures.ScoredDoc(str(m), str(c), float(-rank))
        for m in candidates
        for rank, c in enumerate(candidates[m])
    ]
    measure = ir_measures.nDCG(judged_only=True) @ TOP
    expected = {
        int(row.query_id): row.value for row in ir_measures.iter_calc([measure], qrels, run)
    }
    listed = [(m, c) for m in range(1, 12) for c in candidates[m]]
    known = [pair for pair in listed if pair in pairs]
    counted = {m for m, _ in known} & {m for (m, _), yes in pairs.items() if yes}

    figures = list_figures(judged_of(pairs), lists_of(candidates))
    assert figures.ndcg.value == pytest.approx(np.mean([expected[m] for m in counted]))
    assert figures.precision.value == pytest.approx(np.mean([pairs[pair] for pair in known]))
    assert figures.judged_share.value == pytest.approx(len(known) / len(listed))


def test_unjudged_pairs_change_only_the_judged_share():
    judged = judged_of({(1, 2): True, (1, 3): False, (4, 5): True})
    bare = list_figures(judged, lists_of({1: [3, 2]}))
    padded = list_figures(judged, lists_of({1: [9, 3, 8, 2], 4: [6, 7, 8, 9]}))
    assert bare.precision.value == padded.precision.value == 0.5
    assert bare.ndcg.value == padded.ndcg.value == pytest.approx(1 / np.log2(3))
    assert (bare.judged_share.value, padded.judged_share.value) == (1, 0.25)


def test_intervals_hold_the_truth_when_a_movies_pairs_are_alike():
    rng, movie, held = np.random.default_rng(0), np.arange(40).repeat(15), []
    truths = norm.cdf(1 / 2), norm.cdf(1 / 2) - norm.cdf(1 / 6**0.5)
    for _ in range(400):
        similar = rng.random(600) < rng.beta(1, 1, 40)[movie]
        scores = similar + rng.normal(size=40)[movie] + rng.normal(size=600)
        judged = Judged(movie, np.arange(600), similar, np.zeros(600, bool))
        better, worse = auc(judged, scores), auc(judged, scores + rng.normal(size=40)[movie])
        intervals = better.interval, better.lead_over(worse)[1]
        held.append(
            [low < truth < high for truth, (low, high) in zip(truths, intervals, strict=True)]
        )
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.03)
