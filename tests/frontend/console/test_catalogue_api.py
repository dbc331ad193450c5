from dataclasses import fields

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from labelling.access.tokens import create_token
from labelling.api.uploads import CatalogueUploadSerializer
from models_catalog.catalogue.own.options import Options
from models_catalog.models import Build, Catalogue, Job, Movie
from tests.frontend.console.test_upload_api import outcome, send

ADDRESS = "/api/catalogue/upload/"
ROWS = [f"0{n}X,Tale {n},Zoë {n % 2},{n}.50" for n in range(8)]
BOOKS = "\n".join(["code,title,writer,cost", *ROWS]).encode("mac-roman")
LOANS = "\n".join(["reader,code", *(f"{who},0{n}X" for who in "abc" for n in range(8))]).encode()

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def script(admin_user):
    token = create_token(admin_user, "Pipeline")
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def test_a_catalogue_is_imported_and_built_and_a_repeat_keeps_its_items(script, data_dir):
    options = {"id": "code", "show": "writer, cost", "noun": "book", "encoding": "mac-roman"}
    numbers = []
    for _ in range(2):
        loans = SimpleUploadedFile("loans.csv", LOANS)
        state, message = outcome(
            script, send(script, ADDRESS, BOOKS, interactions=loans, **options)
        )
        assert state == "done", message
        numbers.append(dict(Movie.objects.values_list("key", "id")))
    assert numbers[0] == numbers[1] and len(numbers[0]) == 8
    shown = Movie.objects.get(key="03X").shown
    assert [text for _, text in shown] == ["Zoë 1", "3.50"]
    assert (Catalogue.objects.get().plural, Catalogue.objects.get().interactions) == (
        "books",
        "clicks",
    )
    assert {build.name for build in Build.objects.all()} == {"tfidf", "cf-cosine"}
    assert not list(data_dir.glob("drafts/*"))


def test_it_takes_every_option_of_the_import():
    assert {field.name for field in fields(Options)} <= set(CatalogueUploadSerializer().fields)


def test_a_wrong_column_fails_the_job(script):
    state, message = outcome(script, send(script, ADDRESS, BOOKS, id="isbn"))
    assert state == "failed" and "table.csv has no column named 'isbn'" in message
    assert not Catalogue.objects.exists()


def test_movies_are_not_replaced(script, study):
    state, message = outcome(script, send(script, ADDRESS, BOOKS, id="code", replace="true"))
    assert state == "failed" and "never mix" in message
    assert Movie.objects.count() == 60


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"license": "CC0"}, "Did you mean 'licence'"),
        ({"kind": "likes"}, "not a valid choice"),
        ({"images": "covers/"}, "not a file"),
    ],
)
def test_a_faulty_request_stores_nothing(script, data_dir, given, cause):
    reply = send(script, ADDRESS, BOOKS, **given)
    assert reply.status_code == 400 and cause in reply.json()["detail"]
    assert not Job.objects.exists() and not list(data_dir.glob("drafts/*"))
