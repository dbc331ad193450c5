import io
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath
from zipfile import ZipFile

import pandas as pd
import pytest
from django.db import connection

from labelling.access.tokens import create_token
from labelling.models import Label, Study
from labelling.play.privacy import withdraw
from labelling.results.export.contents import Contents
from labelling.results.export.folder import export_to_folder

API = "/api/studies/pilot/export/"
PAGE = "/console/studies/pilot/export/"


@pytest.fixture
def owner(played, experimenter, client):
    Study.objects.update(owner=experimenter)
    client.force_login(experimenter)
    return client


def test_the_zip_holds_the_chosen_files_in_a_marked_folder(owner):
    Study.objects.update(simulated=True)
    query = {"only": "labels,trec", "format": "csv", "tmdb_lists": "true"}
    response = owner.get(API, query, headers={"Accept": "application/zip"})
    assert response["Content-Disposition"] == 'attachment; filename="pilot-simulated.zip"'
    names = ZipFile(io.BytesIO(response.getvalue())).namelist()
    assert {"pilot-simulated/labels.csv", "pilot-simulated/trec/tmdb.run"} < set(names)
    assert len(names) == 6


def test_the_page_links_to_every_file_and_each_kind_downloads(owner, played):
    links = re.findall(rf'(?:href|action)="({API}[^"]*)"', owner.get(PAGE).text)
    names = {file.name for file in Contents.of(played).files} - {"croissant.json"}
    assert {link.removeprefix(API) for link in links} == {"", "?only=card", *names}
    for link in {PurePath(link).suffix: link for link in sorted(links, reverse=True)}.values():
        response = owner.get(link)
        assert response["Content-Disposition"].startswith("attachment"), link
        assert response.getvalue(), link


def test_a_token_fetches_a_single_file_of_the_bundle(played, experimenter, client, export):
    Study.objects.update(owner=experimenter)
    headers = {"Authorization": f"Token {create_token(experimenter, 'script')}"}
    expected = (export(played, ["labels"]) / "excel/labels.csv").read_bytes()
    assert client.get(f"{API}excel/labels.csv", headers=headers).getvalue() == expected


@pytest.mark.parametrize(
    ("path", "status"),
    [("trec/tmdb.run", 404), ("../secret-key", 404), ("?format=xml", 400), ("?tmdb_lists=2", 400)],
)
def test_a_bad_request_gets_an_explanation(owner, path, status):
    response = owner.get(API + path)
    assert response.status_code == status and response.json()["detail"]


def test_only_the_studys_experimenter_gets_anything(played, experimenter, client):
    assert client.get(API).status_code in (401, 403)
    assert client.get(PAGE).url.startswith("/console/sign-in/")
    client.force_login(experimenter)
    assert [client.get(url).status_code for url in (PAGE, API, f"{API}labels.csv")] == [404] * 3


@pytest.mark.django_db(transaction=True)
def test_writes_during_an_export_neither_wait_nor_show_in_it(played, tmp_path):
    def change():
        Label.objects.update(answer="skip")
        withdraw(played.participants.get(username="p0"))
        connection.close()

    def meanwhile(step, done=0, total=None):
        if step == "Reading answers":
            pool.submit(change).result(timeout=10)

    similar = Label.objects.given().filter(answer="similar").count()
    with ThreadPoolExecutor() as pool:
        export_to_folder(Contents.of(played).choose(formats=["csv"]), tmp_path / "out", meanwhile)
    assert not Label.objects.filter(answer="similar").exists()
    assert (pd.read_csv(tmp_path / "out/labels.csv").answer == "similar").sum() == similar
    assert "p0" in set(pd.read_csv(tmp_path / "out/participants.csv").participant)
