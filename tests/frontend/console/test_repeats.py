"""Actions that come twice, or after the session has ended."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from labelling.models import Token
from models_catalog.models import Job

PAGE = "/console/studies/pilot/"


def opened(client, url=PAGE):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return {"csrfmiddlewaretoken": token}


def test_the_same_form_makes_one_batch_of_accounts_and_a_new_page_another(client, study):
    form = opened(client) | {"count": 3}
    assert client.post(PAGE + "accounts/", form)["Content-Type"] == "text/csv"
    assert "already made" in client.post(PAGE + "accounts/", form, follow=True).text
    assert study.participants.count() == 3
    client.post(PAGE + "accounts/", opened(client) | {"count": 3})
    assert study.participants.count() == 6


def test_a_reload_makes_no_second_token_even_after_it_is_revoked(client, study):
    url, form = "/console/account/tokens/", opened(client) | {"name": "Notebook"}
    assert ["simlab_" in client.post(url, form, follow=True).text for _ in "12"] == [True, False]
    revoke = f"{url}{Token.objects.get().id}/revoke/"
    assert [client.post(revoke, form).status_code for _ in "12"] == [302, 302]
    client.post(url, form)
    assert not Token.objects.exists()


def test_an_upload_repeats_only_with_other_contents(client, study):
    form = opened(client)
    for text in (b"one", b"one", b"two"):
        client.post(PAGE + "labels/", form | {"file": SimpleUploadedFile("labels.csv", text)})
    assert Job.objects.count() == 2


def test_a_refused_form_is_refused_for_its_own_reason_again(client, study):
    form = opened(client) | {"count": 0}
    for _ in range(2):
        assert "between 1 and" in client.post(PAGE + "accounts/", form, follow=True).text


@pytest.mark.parametrize(
    ("method", "url", "referer", "end"),
    [
        ("post", PAGE + "accounts/", PAGE, PAGE),
        ("post", PAGE + "accounts/", "", PAGE),
        ("post", PAGE + "accounts/", "https://elsewhere.invalid/", "/console/"),
        ("get", PAGE + "payments.csv", PAGE + "payments/", PAGE + "payments/"),
        ("get", "/api/studies/pilot/export/labels.csv", "", PAGE + "export/"),
        ("get", PAGE + "settings/", PAGE, PAGE + "settings/"),
    ],
)
def test_signing_in_again_ends_on_a_page_with_nothing_done(study, method, url, referer, end):
    browser = Client(headers={"Accept": "text/html", "Referer": referer})
    asked = getattr(browser, method)(url, {"count": 3} if method == "post" else {}, follow=True)
    assert ("nothing was done" in asked.text) == (method == "post")
    account = {"username": "experimenter", "password": "secret"}
    reply = browser.post(asked.redirect_chain[-1][0], account, follow=True)
    assert (reply.status_code, reply.request["PATH_INFO"]) == (200, end)
    assert not study.participants.exists()


def test_a_script_without_a_token_still_gets_json(study):
    reply = Client().get("/api/studies/pilot/export/")
    assert (reply.status_code, reply.json()["code"]) == (403, "not_authenticated")
