from itertools import product

import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm, ttest_rel
from sklearn.metrics import roc_auc_score

from labelling.analysis.stats.bounds import ndcg_bounds, precision_bounds, precision_lead
from labelling.analysis.stats.metrics import (
    auc,
    judged_ndcg,
    judged_precision,
    judged_share,
    mark_lists,
)
from labelling.results.evaluation.labels import Judged
from models_catalog.similarity.lists import TOP, Lists


def judged_of(pairs):
    ids = np.array(list(pairs)).T
    return Judged(*ids, np.array(list(pairs.values())), np.zeros(len(pairs), bool))


def marked(pairs, candidates):
    lists = Lists.empty(np.array(sorted(candidates), np.int32))
    for row, movie in zip(lists.candidates, sorted(candidates), strict=True):
        row[: len(candidates[movie])] = candidates[movie]
    judged = judged_of(pairs)
    return mark_lists(judged, lists.rows(np.unique(judged.movie)))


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

    lists = marked(pairs, candidates)
    assert judged_ndcg(lists).value == pytest.approx(np.mean([expected[m] for m in counted]))
    assert judged_precision(lists).value == pytest.approx(np.mean([pairs[pair] for pair in known]))
    assert judged_share(lists).value == pytest.approx(len(known) / len(listed))


def test_unjudged_pairs_change_only_the_judged_share():
    pairs = {(1, 2): True, (1, 3): False, (4, 5): True}
    bare, padded = marked(pairs, {1: [3, 2]}), marked(pairs, {1: [9, 3, 8, 2], 4: [6, 7, 8, 9]})
    assert judged_precision(bare).value == judged_precision(padded).value == 0.5
    assert judged_ndcg(bare).value == judged_ndcg(padded).value == pytest.approx(1 / np.log2(3))
    assert (judged_share(bare).value, judged_share(padded).value) == (1, 0.25)


def small_case(seed):
    """A few judged pairs of three movies, and two models whose lists may be short or missing."""
    rng = np.random.default_rng(seed)
    pairs = {(m, c): rng.random() < 0.4 for m in range(3) for c in rng.permutation(5)[:2]}
    if seed % 4 == 0:
        pairs |= {(0, c): True for c in range(100, 118)}
    return pairs, *({m: rng.permutation(5)[: rng.integers(5)] for m in range(3)} for _ in "ab")


def outcomes(pairs, *models):
    listed = {(m, c) for lists in models for m in lists for c in lists[m]}
    unjudged = list(listed - pairs.keys())
    for answers in product([False, True], repeat=len(unjudged)):
        yield pairs | dict(zip(unjudged, answers, strict=True))


def plain_precision(truth, lists):
    answers = [truth[m, c] for m in lists for c in lists[m]]
    return np.mean(answers) if answers else None


def plain_ndcg(truth, lists):
    values = []
    for movie, row in lists.items():
        findable = sum(yes for (m, _), yes in truth.items() if m == movie)
        if findable and len(row):
            gain = sum(truth[movie, c] / np.log2(rank + 2) for rank, c in enumerate(row))
            values.append(gain / sum(1 / np.log2(rank + 2) for rank in range(min(findable, TOP))))
    return np.mean(values) if values else None


def extremes(values):
    values = [value for value in values if value is not None]
    return pytest.approx([min(values), max(values)]) if values else None


@pytest.mark.parametrize(
    ("bounds", "figure"), [(precision_bounds, plain_precision), (ndcg_bounds, plain_ndcg)]
)
def test_bounds_are_the_extremes_of_every_outcome(bounds, figure):
    for seed in range(200):
        pairs, lists, _ = small_case(seed)
        expected = extremes(figure(truth, lists) for truth in outcomes(pairs, lists))
        assert bounds(marked(pairs, lists)) == expected, seed


def test_a_leads_bounds_are_the_extremes_on_the_movies_that_both_cover():
    for seed in range(200):
        pairs, *models = small_case(seed)
        both = [m for m in range(3) if all(len(lists[m]) for lists in models)]
        a, b = ({m: lists[m] for m in both} for lists in models)
        lead = precision_lead(*(marked(pairs, lists) for lists in models), 1)
        if not both:
            assert lead is None
            continue
        leads = (plain_precision(t, a) - plain_precision(t, b) for t in outcomes(pairs, a, b))
        assert (lead.movies, lead.bounds, lead.interval) == (len(both), extremes(leads), None), seed


def test_a_leads_interval_is_the_corrected_paired_t_interval_of_each_bound():
    rng = np.random.default_rng(0)
    pairs = {(m, c): rng.random() < 0.5 for m in range(30) for c in rng.permutation(15)[:11]}
    a, b = ({m: rng.permutation(15)[:10] for m in range(30)} for _ in "ab")

    def interval_when_favouring(favoured):
        shares = (
            [np.mean([pairs.get((m, c), c in favoured[m]) for c in lists[m]]) for m in lists]
            for lists in (a, b)
        )
        return ttest_rel(*shares).confidence_interval(1 - 0.05 / 6)

    expected = [interval_when_favouring(b).low, interval_when_favouring(a).high]
    assert precision_lead(marked(pairs, a), marked(pairs, b), 6).interval == pytest.approx(expected)


def test_five_movies_that_agree_on_a_small_lead_do_not_settle_it():
    pairs = {(m, c): c == 0 for m in range(5) for c in (0, 20)}
    a, b = (marked(pairs, dict.fromkeys(range(5), range(n, n + TOP))) for n in (0, 1))
    lead = precision_lead(a, b, 1)
    assert lead.bounds == pytest.approx([0.05, 0.05])
    assert lead.interval[0] < 0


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
