import json
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError
from models_catalog.models import Build
from models_catalog.similarity.building import build_models
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.lists import TOP
from tests.factories import make_build

pytestmark = pytest.mark.django_db


@pytest.fixture
def catalogue(tmp_path):
    (tmp_path / "movies.csv").write_text(
        "movieId,title,genres\n"
        "1,Red Moon (1990),Drama\n2,Red Moon Rising (1992),Drama\n5,Tin Cup (2001),Comedy\n"
    )
    (tmp_path / "ratings.csv").write_text(
        "userId,movieId,rating,timestamp\n1,1,3,0\n1,2,4,0\n2,1,4,0\n2,2,5,0\n3,5,2,0\n"
    )
    call_command("import_movielens", str(tmp_path))


def run(capsys, *arguments):
    capsys.readouterr()
    call_command(*arguments)
    return capsys.readouterr().out


def test_the_default_is_the_papers_computed_models(catalogue, capsys):
    output = run(capsys, "build_models")
    assert sorted(build.name for build in Build.objects.all()) == [
        "cf-cosine",
        "cf-pearson",
        "tfidf",
    ]
    assert "Built cf-cosine: 2 of 3 movies have a list." in output
    assert "TMDB_TOKEN" in output
    make_build("tmdb", {1: [2]})
    assert "TMDB_TOKEN" not in run(capsys, "build_models")


def test_a_build_records_its_parameters_and_inputs(catalogue):
    build_models(["cf-pearson-shrunk", "cf-pearson-shrunk"])
    build = Build.objects.get()
    assert build.parameters == {"measure": "pearson", "damping": 100}
    assert build.inputs.items() >= {"movies": 3, "users": 3, "ratings": 5}.items()
    assert not build.from_tmdb


def test_a_rebuild_leaves_the_earlier_build_as_it_was(catalogue):
    earlier = make_build("tfidf", {1: [5]})
    (later,) = build_models(["tfidf"])
    assert Build.objects.newest("tfidf") == later
    assert load_lists(earlier).of(1) == [(5, 1.0)]


@pytest.mark.parametrize(("name", "advice"), [("tmdb", "TMDB_TOKEN"), ("cosine", "cf-cosine")])
def test_a_name_that_cannot_be_computed_stops_all_builds(catalogue, name, advice):
    with pytest.raises(CommandError, match=advice):
        call_command("build_models", "tfidf", name)
    assert not Build.objects.exists()


def test_building_needs_a_catalogue():
    with pytest.raises(InputError, match="import MovieLens under Catalogue"):
        build_models()
    with pytest.raises(CommandError, match="Run `import_movielens`"):
        call_command("build_models")


def test_similar_prints_a_list_as_json_or_text(catalogue, capsys):
    build_models(["cf-pearson"])
    found = json.loads(run(capsys, "similar", "1", "--model", "cf-pearson", "--json"))
    assert found == [{"movie_id": 2, "title": "Red Moon Rising", "score": 1.0}]
    assert "Red Moon Rising (1992)" in run(capsys, "similar", "1", "--model", "cf-pearson")
    assert "no list for Tin Cup" in run(capsys, "similar", "5", "--model", "cf-pearson")


@pytest.mark.parametrize(
    ("movie", "model", "cause"),
    [("3", "tfidf", "no movie"), ("9" * 30, "tfidf", "no movie"), ("1", "tfidf", "build_models")],
)
def test_similar_names_what_is_missing(catalogue, movie, model, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("similar", movie, "--model", model)


def test_reading_builds_imports_nothing_heavy():
    script = (
        "import sys, django; django.setup(); import models_catalog.similarity.builds;"
        "print({'numba', 'scipy', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_cosine_on_real_ratings_matches_a_dense_product(shared_data):
    call_command("import_movielens", str(shared_data / "ml-latest-small"))
    lists, ratings = load_lists(*build_models(["cf-cosine"])), load_ratings()
    table = np.zeros((len(ratings.movie_ids), len(ratings.user_ids)))
    users = np.arange(table.shape[1]).repeat(np.diff(ratings.starts))
    table[ratings.columns, users] = ratings.values
    table /= np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-9)
    rows = np.arange(0, len(table), 20)
    scores = table[rows] @ table.T
    scores[np.arange(len(rows)), rows] = 0
    np.testing.assert_allclose(lists.scores[rows], -np.sort(-scores)[:, :TOP], atol=1e-11)
