import json
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from models_catalog.catalogue.metadata import import_metadata
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.catalogue.store import load_ratings
from models_catalog.ratings import Ratings
from models_catalog.taste.evaluation import Protocol, evaluate, sample_users
from models_catalog.taste.registry import MODELS
from models_catalog.taste.store import load_features
from tests.tastes import install_planted, planted_ratings


def evaluate_taste(*arguments):
    call_command("evaluate_taste", *map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


@pytest.mark.parametrize("protocol", [Protocol(), Protocol(known=10)])
def test_changing_held_out_ratings_changes_none_of_their_predictions(protocol, features):
    ratings = planted_ratings()
    _, held_out = protocol.splits(ratings.starts[1])[0]
    values = ratings.values.copy()
    values[held_out] = 5.5 - values[held_out]
    [before], [after] = (
        evaluate(each, features, [1], protocol)
        for each in (ratings, replace(ratings, values=values))
    )
    assert list(before.whole.predictions) == list(MODELS)
    for name in MODELS:
        old, new = before.whole.predictions[name], after.whole.predictions[name]
        assert old[0, held_out].tolist() == new[0, held_out].tolist(), name
        # The same ratings train other folds, where they do show.
        if name not in ("critic", "movie-mean") and not protocol.known:
            assert (old != new).any(), name


@given(st.integers(10, 400), st.integers(0, 1000))
def test_folds_test_each_rating_once_and_never_train_on_it(count, seed):
    splits = Protocol(seed=seed).splits(count)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(count))
    assert all(sorted([*train, *test]) == list(range(count)) for train, test in splits)


def test_the_movie_mean_is_scored_as_by_hand(features):
    ratings = planted_ratings()
    own, rest = slice(ratings.starts[1]), slice(ratings.starts[1], None)
    means = [ratings.values[rest][ratings.columns[rest] == m].mean() for m in ratings.columns[own]]
    [result] = evaluate(ratings, features, [1], Protocol())
    actual = ratings.values[own]
    expected = stats.pearsonr(means, actual).statistic, np.sqrt(np.mean((means - actual) ** 2))
    assert result.whole.score("movie-mean") == pytest.approx(expected, abs=1e-5)


def test_the_sample_is_seeded_and_holds_only_users_with_350_ratings():
    counts = {user: 349 + user % 2 for user in range(300)}
    pairs = np.array([(user, movie) for user, count in counts.items() for movie in range(count)])
    ratings = Ratings.from_triples(*pairs.T, np.ones(len(pairs)), range(350))
    sample = sample_users(ratings, None, seed=0)
    assert len(set(sample)) == 100 and {counts[user] for user in sample} == {350}
    assert sample == sample_users(ratings, None, seed=0) != sample_users(ratings, None, seed=1)


def test_the_command_prints_both_tables_and_draws_the_figures(db, tmp_path):
    install_planted("sample")
    text = evaluate_taste("--users", 3, "--plots", tmp_path / "new", "--trees", tmp_path / "new")
    assert "Table 3" in text and "Table 4" in text and "The ratings are simulated." in text
    figures = {file.name: file.read_bytes()[1:4] for file in (tmp_path / "new").iterdir()}
    assert figures == {"user-3.png": b"PNG", "tree-3.png": b"PNG"}


def test_json_averages_the_users(db):
    install_planted()
    report = json.loads(evaluate_taste("--users", "3,4,3", "--known", 10, "--json"))
    assert [model["name"] for model in report["models"]] == list(MODELS)
    assert [user["id"] for user in report["users"]] == [3, 4]
    each = [user["models"][-1] for user in report["users"]]
    means = {
        key: pytest.approx((each[0][key] + each[1][key]) / 2) for key in ("correlation", "rmse")
    }
    assert report["models"][-1] == {"name": "hybrid", **means}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No user has 350 ratings"),
        (["--users", "999"], "no user 999"),
        (["--users", "9" * 30], "no user 9999"),
        (["--users", "one"], "expected user ids"),
        (["--users", "1", "--known", "70"], "this test needs 80"),
        (["--known", "1"], "a whole number from 2 to"),
        (["--users", "1", "--plots", __file__], "Cannot make the folder"),
    ],
)
def test_bad_arguments_name_their_cause(db, arguments, message):
    install_planted()
    with pytest.raises(CommandError, match=message):
        evaluate_taste(*arguments)


def test_on_real_ratings_the_hybrid_beats_every_other_model(db, shared_data):
    import_movielens(str(shared_data / "ml-latest-small"))
    import_metadata(shared_data / "metadata.csv")
    for protocol in (Protocol(), Protocol(known=10)):
        results = evaluate(load_ratings(), load_features(), [51, 62, 103], protocol)
        means = {name: np.mean([r.whole.score(name) for r in results], axis=0) for name in MODELS}
        assert max(means, key=lambda name: means[name][0]) == "hybrid"
        assert min(means, key=lambda name: means[name][1]) == "hybrid"
