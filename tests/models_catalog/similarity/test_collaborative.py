import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from models_catalog.ratings import Ratings
from models_catalog.similarity.collaborative import Cosine, Pearson
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.neighbours import WORTH_NARROWING
from models_catalog.similarity.registry import model_class
from tests.models_catalog.similarity.reference import (
    MEASURES,
    corpus_of,
    exact_list,
    exact_pairs,
    movie_id,
    score_of,
)

_ = np.nan
HALF_STARS = [step / 2 for step in range(1, 11)]
SCALES = [
    HALF_STARS,
    [0, 1],
    [1],
    [0, 7, 33, 50, 99, 100],
    [-10, -2.25, 0, 0.01, 9.99],
    [0.1, 1.1, 3.7, 3.8, 4.9],
    [1000.1, 1000.2, 1000.4],
    [1, 250, 70_000],
]


@st.composite
def tables(draw):
    cells = st.sampled_from([_, *draw(st.sampled_from(SCALES))])
    shape = draw(st.integers(1, 7)), draw(st.integers(1, 26))
    return draw(arrays(np.float64, shape, elements=cells, fill=st.nothing()))


def assert_exact(name, table):
    model, pairs = model_class(name)(corpus_of(table)), exact_pairs(name, table)
    lists = model.lists()
    for movie in lists.movie_ids.tolist():
        found, expected = dict(lists.of(movie)), dict(exact_list(pairs, movie))
        assert list(found) == list(expected)
        assert found == pytest.approx(expected, abs=1e-11)
    every = [(a, b) for a in lists.movie_ids for b in lists.movie_ids if a != b]
    expected = [score_of(pairs[pair]) if pair in pairs else np.nan for pair in every]
    scores = model.score([a for a, b in every], [b for a, b in every])
    np.testing.assert_allclose(scores, expected, atol=1e-11, rtol=0)


@pytest.mark.parametrize("name", MEASURES)
@given(tables())
def test_lists_and_scores_are_exact_on_any_scale(name, table):
    assert_exact(name, table)


@pytest.mark.parametrize("name", MEASURES)
def test_lists_are_exact_across_many_blocks(name):
    rng = np.random.default_rng(1)
    table = rng.choice(HALF_STARS, (20, 90))
    table[rng.random(table.shape) > rng.uniform(0.05, 0.7, 90)] = _
    assert_exact(name, table)


def test_cosine_norms_take_in_raters_of_one_movie_alone():
    lists = Cosine(corpus_of([[3, 5], [4, _]])).lists()
    assert lists.of(movie_id(0)) == [(movie_id(1), 0.6)]


@pytest.mark.parametrize("unit", [1, 0.1, 1 / 3, np.pi])
def test_perfect_correlations_go_to_more_co_raters_then_the_lower_id(unit):
    table = [[1, 1, 2, 3, 5], [2, 4, 4, 4, 7], [4, _, 8, 6, _], [8, _, _, 10, _]]
    lists = Pearson(corpus_of(np.array(table) * unit)).lists()
    assert lists.of(movie_id(0)) == [(movie_id(column), 1.0) for column in (3, 2, 1, 4)]


@pytest.mark.parametrize("constant", [3.7, 1 / 3, np.e])
def test_a_movie_that_its_co_raters_rate_alike_correlates_with_none(constant):
    table = np.random.default_rng(2).uniform(1, 5, (5000, 3))
    table[:, 0], table[0] = constant, [5, _, _]
    model = Pearson(corpus_of(table))
    assert model.lists().of(movie_id(0)) == []
    assert np.isnan(model.score([movie_id(0)] * 2, [movie_id(1), movie_id(2)])).all()


@pytest.mark.parametrize("scale", [HALF_STARS, range(101), np.arange(1, 8) / 7])
def test_a_movie_may_have_over_100_000_raters(scale):
    rng = np.random.default_rng(3)
    table = np.float32(scale)[np.sort(rng.integers(len(scale), size=(120_000, 10)))].astype(float)
    assert table.size > WORTH_NARROWING
    unit = table / np.linalg.norm(table, axis=0)
    for model, expected in [(Cosine, unit.T @ unit), (Pearson, np.corrcoef(table.T))]:
        scores = model(corpus_of(table)).lists().scores[:, :9]
        np.testing.assert_allclose(scores, -np.sort(-expected)[:, 1:], atol=1e-10, rtol=0)


def test_there_may_be_more_movies_than_16_bits_can_number():
    # Each user rates two movies, so the last pair's numbers need a 17th bit.
    movies = np.arange(2**16 + 2, dtype=np.int32)
    starts = np.arange(0, len(movies) + 1, 2)
    ratings = Ratings(starts[1:], movies, starts, movies, np.ones(len(movies), np.float32))
    lists = Cosine(Corpus(movies=list, ratings=lambda: ratings)).lists()
    assert (lists.lengths == 1).all()
    assert (lists.candidates[:, 0] == movies ^ 1).all()
