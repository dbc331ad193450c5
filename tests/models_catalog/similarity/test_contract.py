"""What holds for every computed model but the embedding, which reads meaning into any title."""

import json

import numpy as np
import pytest

from models_catalog.similarity.interface import ScoresPairs
from models_catalog.similarity.lists import NO_MOVIE, TOP
from models_catalog.similarity.registry import COMPUTED_MODELS, EMBEDDING, model_class
from tests.models_catalog.similarity.reference import corpus_of, movie_id

MOVIES, KINDS = 150, 3
BLANK = movie_id(MOVIES)


@pytest.fixture(scope="module")
def corpus():
    """Three kinds of movie, alike in ratings and metadata, and one of which nothing is known."""
    rng, kinds = np.random.default_rng(0), np.arange(MOVIES) % KINDS
    table = rng.choice([1.5, 4.5], (200, KINDS))[:, kinds] + rng.choice([-0.5, 0.5], (200, MOVIES))
    table[rng.random(table.shape) < 0.1] = np.nan
    movies = [
        {
            "title": f"Movie {at}",
            "genres": [f"Genre {kind}"],
            "cast": [f"Actor {kind} {number}" for number in rng.integers(20, size=3)],
        }
        for at, kind in enumerate(kinds)
    ]
    return corpus_of(np.column_stack([table, np.full(200, np.nan)]), [*movies, {}])


@pytest.fixture(scope="module", params=sorted(COMPUTED_MODELS.keys() - {EMBEDDING}))
def model(request, corpus):
    return model_class(request.param)(corpus)


@pytest.fixture(scope="module")
def lists(model):
    return model.lists()


def test_planted_kinds_are_found(lists):
    for at in range(MOVIES):
        kind = {movie_id(other) for other in range(at % KINDS, MOVIES, KINDS) if other != at}
        assert len(kind & dict(lists.of(movie_id(at))).keys()) == TOP


def test_lists_cover_the_catalogue_best_first_with_positive_scores(lists, corpus):
    assert lists.movie_ids.tolist() == corpus.movie_ids.tolist()
    assert (np.diff(lists.scores) <= 0).all()
    assert ((lists.scores > 0) == (lists.candidates != NO_MOVIE)).all()
    assert lists.scores.max() <= 1


def test_a_movie_of_which_nothing_is_known_is_in_no_list(lists):
    assert lists.of(BLANK) == []
    assert BLANK not in lists.candidates


def test_pairs_score_as_in_the_lists_in_either_order(model, lists):
    assert isinstance(model, ScoresPairs)
    movies, candidates = lists.movie_ids[:MOVIES].repeat(TOP), lists.candidates[:MOVIES].ravel()
    expected = pytest.approx(lists.scores[:MOVIES].ravel(), abs=1e-11)
    assert model.score(movies, candidates) == expected
    assert model.score(candidates, movies) == expected


def test_no_pair_left_out_beats_a_list(model, lists, corpus):
    for movie, candidates, scores in zip(*vars(lists).values(), strict=True):
        others = np.setdiff1d(corpus.movie_ids, [movie, *candidates])
        assert not (model.score(np.full(len(others), movie), others) > scores[-1] + 1e-11).any()


def test_unknown_movies_have_no_score(model):
    assert np.isnan(model.score([11, 10, 10**6], [10, 0, 10])).all()
    assert len(model.score([], [])) == 0


@pytest.mark.parametrize("threads", [1, 5])
def test_the_number_of_threads_changes_nothing(model, lists, threads, monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
    again = model.lists()
    assert (again.candidates == lists.candidates).all()
    assert (again.scores == lists.scores).all()


def test_progress_rises_to_its_total(model):
    reports = []
    model.lists(lambda step, done=0, total=None: reports.append((done, total)))
    assert len(reports) > 1
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


def test_progress_can_cancel(model):
    def cancel(step, done=0, total=None):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        model.lists(cancel)


def test_parameters_can_be_recorded(model):
    assert json.loads(json.dumps(model.parameters)) == model.parameters
