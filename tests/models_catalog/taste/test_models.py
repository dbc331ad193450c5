import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.tree import DecisionTreeRegressor

from models_catalog.models import Movie
from models_catalog.taste import summarising
from models_catalog.taste.clique import find_clique
from models_catalog.taste.describing import describe
from models_catalog.taste.encoding import encode
from models_catalog.taste.interface import Evidence
from models_catalog.taste.registry import MODELS
from models_catalog.taste.trees import GROWTH, LEAF_COSTS, errors_when_pruned, pruned_tree

# Rows, so the even ones are the odd movies: horror.
RATED, WANTED = np.arange(40), np.arange(40, 78)
HORROR_FAN = np.where(RATED % 2, 2.0, 4.5) + RATED % 3 / 4
PERSONAL = [name for name in MODELS if name not in ("critic", "movie-mean")]


def described(*facts):
    return describe([vars(Movie(id=id, **known)) for id, known in enumerate(facts)])


@pytest.mark.parametrize("name", PERSONAL)
def test_each_personal_model_finds_a_planted_taste(name, evidence):
    predicted = MODELS[name](evidence, RATED, HORROR_FAN, WANTED)
    assert predicted[::2].min() > predicted[1::2].max()


@pytest.mark.parametrize("name", MODELS)
def test_each_model_predicts_every_movie_when_nothing_is_known_of_them(name):
    blank = Evidence(described(*[{}] * 8), sparse.csr_array((0, 8), dtype=np.float32))
    predicted = MODELS[name](blank, np.arange(5), np.array([1.0, 2, 3, 4, 5]), np.arange(5, 8))
    assert np.isfinite(predicted).sum() == 3


def test_the_hybrid_serves_five_ratings_and_movies_that_nobody_has_rated(evidence):
    assert not evidence.hybrid.crowd.counts[78:].any()
    fan, hater = (
        evidence.hybrid.predict(RATED[:5], stars, np.array([78, 79]))
        for stars in (HORROR_FAN[:5], 6 - HORROR_FAN[:5])
    )
    assert fan[0] > fan[1] and hater[0] < hater[1]


def test_the_hybrid_finds_a_taste_through_other_users_alone(evidence):
    featureless = Evidence(described(*[{}] * 80), evidence.others)
    predicted = featureless.hybrid.predict(RATED[:5], HORROR_FAN[:5], WANTED)
    assert predicted[::2].min() > predicted[1::2].max()


def test_a_movies_quality_moves_from_its_features_to_its_ratings_as_they_grow(evidence):
    def quality_with(raters):
        stars = evidence.others.toarray()
        stars[:raters, 78] = 5
        return Evidence(evidence.features, sparse.csr_array(stars)).hybrid.crowd.quality[78]

    assert quality_with(0) == evidence.hybrid.crowd.expected[78]
    assert quality_with(0) < quality_with(2) < 4.2 < quality_with(20) < quality_with(60)


def test_a_panel_smaller_than_the_users_is_marked_as_a_sample(evidence, monkeypatch):
    monkeypatch.setattr(summarising, "PANEL", 20)
    crowd = summarising.summarise(evidence.others, evidence.features)
    assert crowd.sampled[0] and not evidence.hybrid.crowd.sampled[0]
    assert np.bitwise_count(crowd.raters).sum(axis=1).max() <= 20 < crowd.counts.max()


def test_the_cliques_match_a_plain_reference(features):
    rng = np.random.default_rng(1)
    others = rng.integers(1, 11, (300, 80)) / 2 * (rng.random((300, 80)) < 0.3)
    evidence = Evidence(features, sparse.csr_array(others))
    correlations = {
        user: stats.pearsonr(row[RATED][common], HORROR_FAN[common]).statistic
        for user, row in enumerate(others)
        if (common := row[RATED] > 0).sum() >= 10
    }
    members = sorted(correlations, key=correlations.get, reverse=True)[:40]
    assert find_clique(evidence, RATED, HORROR_FAN)[0].tolist() == members

    for name, weight in [("clique", lambda user: 1), ("clique-weighted", correlations.get)]:
        voters = [[user for user in members if others[user, movie]] for movie in WANTED]
        expected = [
            np.average(others[users, movie], weights=[weight(user) for user in users])
            for movie, users in zip(WANTED, voters, strict=True)
        ]
        assert MODELS[name](evidence, RATED, HORROR_FAN, WANTED) == pytest.approx(expected)


def test_features_are_encoded_as_in_the_papers_table_from_the_rated_movies_only():
    american = {"countries": ["United States of America"], "oscar_nominations": 0}
    features = described(
        {"directors": ["Agnès Varda"], "runtime": 80, "metascore": 40, **american},
        {"directors": ["Agnes Varda"], "runtime": 120, "metascore": 80, **american},
        {"directors": ["Once Only"], "countries": ["France"], "oscar_nominations": 0},
        {"directors": ["Agnès Varda"], "genres": ["Drama", "War"], "mpaa": "PG-13", "runtime": 150}
        | {"metascore": 95, "countries": ["France", "USA"], "oscar_wins": 1},
        {"directors": ["Once Only"], "genres": ["War"], "mpaa": "TV-14", "oscar_nominations": 3},
    )
    encoded = encode(features, np.arange(3), np.array([5.0, 4, 1.5]), np.array([3, 4]))
    assert encoded.category.tolist() == [[1, 1], [0, 1]]
    assert encoded.mpaa.tolist() == [[0, 0, 1, 0, 0, 0], [0] * 6]
    assert encoded.numbers == pytest.approx(np.array([[0.95, 1, 1.5, 0.5], [0.6, 0.5, 1, 2 / 3]]))
    assert encoded.director == pytest.approx([4.5 / 5, 3.5 / 5])


def test_the_errors_of_pruned_trees_match_those_that_scikit_learn_prunes():
    rng = np.random.default_rng(0)
    inputs = rng.random((300, 4))
    stars = inputs[:, 0] * 2 + (inputs[:, 1] > 0.5) + rng.normal(0, 0.5, 300)
    train, test, alphas = (inputs[:200], stars[:200]), (inputs[200:], stars[200:]), LEAF_COSTS
    trees = [DecisionTreeRegressor(ccp_alpha=alpha, **GROWTH).fit(*train) for alpha in alphas]
    expected = [((tree.predict(test[0]) - test[1]) ** 2).sum() for tree in trees]
    grown = DecisionTreeRegressor(**GROWTH).fit(*train)
    assert errors_when_pruned(grown, alphas, *test) == pytest.approx(expected)


def test_pruning_keeps_the_one_split_that_is_real():
    rng = np.random.default_rng(0)
    inputs = rng.random((300, 4))
    tree = pruned_tree(inputs, 2 * (inputs[:, 2] > 0.5) + rng.normal(0, 0.5, 300))
    assert (tree.get_n_leaves(), tree.tree_.feature[0]) == (2, 2)
