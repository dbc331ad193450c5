"""Wherever a model's results are shown, so are the fields that its build really had."""

import json
from html import unescape
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from labelling.models import Status
from labelling.studies.creating import create_study
from models_catalog.models import Build
from similarity_lab import analyse
from tests.factories import make_answers, make_movies, make_random_build

WARNING = "so it is not the paper's model"


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


@pytest.fixture
def bundle(db, tmp_path):
    make_movies()
    run("build_models", "tfidf")
    builds = [Build.objects.newest("tfidf"), make_random_build("alpha", 1)]
    study = create_study("pilot", builds, status=Status.OPEN, screening=False)
    movie = study.population[0]
    make_answers(study, "ann", movie, dict.fromkeys(study.pools.of(movie).ranks, "similar"))
    run("export", "pilot", tmp_path / "out")
    return tmp_path / "out"


def test_tfidf_without_metadata_is_nowhere_the_papers_model(bundle, admin_client):
    basis = Build.objects.newest("tfidf").basis
    assert basis.startswith("Made from title") and WARNING in basis
    texts = [
        admin_client.get(reverse("scoreboard", args=["pilot"])).text,
        run("report", "pilot"),
        *((bundle / name).read_text() for name in ("report.html", "plan.html", "README.md")),
    ]
    assert [unescape(text).count(basis) for text in texts] == [1] * 5
    report = json.loads(run("report", "pilot", "--json"))
    for models in (report["models"], json.loads((bundle / "study.json").read_text())["builds"]):
        assert {model["name"]: model["basis"] for model in models} == {"tfidf": basis, "alpha": ""}
    assert analyse(bundle) == report | {"playing": {"count": 0, "latest": []}}


def test_a_bundle_without_bases_is_still_analysed(bundle):
    study = json.loads((bundle / "study.json").read_text())
    del study["analysis"]["bases"]
    (bundle / "study.json").write_text(json.dumps(study))
    assert [model["basis"] for model in analyse(bundle)["models"]] == ["", ""]
