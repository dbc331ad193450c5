import numpy as np
import pytest
from scipy import sparse

from models_catalog.models import Movie
from models_catalog.taste import ranking
from models_catalog.taste.crowd import enthusiasm
from models_catalog.taste.describing import describe
from models_catalog.taste.hybrid import Hybrid
from models_catalog.taste.summarising import CHOICE_RIDGE, summarise

USERS = 200
HITS, WESTERNS, ODD_CULT, EVEN_CULT = np.arange(160).reshape(4, 40)


@pytest.fixture(scope="module")
def hybrid():
    """All love the hits. Westerns have no following; the cults differ only in who watches them."""
    rng = np.random.default_rng(0)
    chances = np.zeros((USERS, 160))
    chances[:, HITS], chances[:, WESTERNS] = 0.4, 0.03
    chances[1::2, ODD_CULT] = chances[::2, EVEN_CULT] = 0.6
    stars = (rng.random(chances.shape) < chances) * np.repeat([5, 3.5, 4.5, 4.5], 40)
    return fitted(stars, np.repeat(["Drama", "Western", "Drama", "Drama"], 40))


def fitted(stars, genres):
    features = describe([vars(Movie(id=id, genres=[genre])) for id, genre in enumerate(genres)])
    return Hybrid(features, summarise(sparse.csr_array(stars.astype(np.float32)), features))


def picks_among(group, hybrid, rated, stars):
    picks = ranking.best_movies(hybrid, rated, np.array(stars, float), np.delete(range(160), rated))
    assert len(set(picks)) == 24
    return np.isin(picks, group).sum()


@pytest.mark.parametrize("shortlist", [ranking.MOST_MOVIES, 50])
def test_a_fan_gets_their_genre_though_others_prefer_the_hits(hybrid, monkeypatch, shortlist):
    monkeypatch.setattr(ranking, "MOST_MOVIES", shortlist)
    assert picks_among(WESTERNS, hybrid, WESTERNS[:5], [5] * 5) >= 12


@pytest.mark.parametrize("cult", [ODD_CULT, EVEN_CULT])
def test_the_choice_of_movies_counts_when_the_stars_say_nothing(hybrid, cult):
    assert picks_among(cult, hybrid, cult[:5], hybrid.crowd.quality[cult[:5]]) >= 18


def test_one_favourite_among_many_disliked_makes_no_fan(hybrid):
    assert picks_among(WESTERNS, hybrid, WESTERNS[:6], [5, 1, 1, 1, 1, 1]) <= 2


@pytest.mark.parametrize(("disliked", "other"), [(ODD_CULT, EVEN_CULT), (EVEN_CULT, ODD_CULT)])
def test_low_ratings_push_away(hybrid, disliked, other):
    rated = np.concatenate([other[:3], disliked[:6]])
    stars, wanted = np.repeat([5.0, 5, 1], 3), np.append(other[6:], disliked[6:])
    before, after = (
        np.isin(ranking.best_movies(hybrid, rated[:known], stars[:known], wanted), disliked).sum()
        for known in (6, 9)
    )
    assert after < before / 2


def test_someone_who_liked_nothing_gets_what_most_people_like(hybrid):
    assert picks_among(HITS, hybrid, np.append(ODD_CULT[:3], EVEN_CULT[:3]), [2] * 6) == 24


def test_affinity_is_each_movies_ridge_regression_on_the_others():
    rng = np.random.default_rng(0)
    stars = rng.integers(1, 6, (150, 30)) * (rng.random((150, 30)) < 0.5)
    rated, given = np.arange(4), np.array([5.0, 4, 3, 1])
    affinity = fitted(stars, ["Drama"] * 30).crowd.affinity(rated, given)
    for movie in range(4, 30):
        others = enthusiasm(np.delete(stars, movie, axis=1))
        gram = others.T @ others + CHOICE_RIDGE * 150 * np.eye(29)
        weights = np.linalg.solve(gram, others.T @ enthusiasm(stars[:, movie]))
        assert affinity[movie] == pytest.approx(enthusiasm(given) @ weights[rated], rel=1e-3)
