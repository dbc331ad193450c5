import json
import stat
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest
import requests
from PIL import Image

from tests.deployment.crowd import Client, Crowd


def timeless(report):
    return {key: value for key, value in report.items() if key != "playing"}


def test_a_study_moves_from_sqlite_with_the_same_report_and_its_players_signed_in(
    install_demo, install, database, tmp_path
):
    old = install_demo()
    old.serve()
    player = Client(old.url)
    player.play(1, Random(0))
    old.run("backup", tmp_path / "saved.zip")
    assert stat.S_IMODE((tmp_path / "saved.zip").stat().st_mode) == 0o600

    new = install(**database)
    new.run("migrate")
    new.run("restore", tmp_path / "saved.zip")
    for slug in ("demo", "demo-simulated"):
        assert timeless(new.report(slug)) == timeless(old.report(slug))
        assert new.labels(slug) == old.labels(slug)
    assert stat.S_IMODE((new.data / "secret-key").stat().st_mode) == 0o600
    new.serve()
    player.url = new.url
    assert (
        player.call("GET", "studies/demo/movies/?q=matrix")["results"][0]["title"] == "The Matrix"
    )
    player.play(2, Random(0))
    assert new.answers() == player.answers


def test_a_backup_under_load_holds_every_earlier_answer(install_demo, install, database, tmp_path):
    site = install_demo(**database)
    site.serve()
    with Crowd(site.url, 4) as crowd:
        earlier = crowd.answers
        site.run("backup", tmp_path / "saved.zip")
    assert crowd.statuses == {200, 201}
    restored = install()
    restored.run("restore", tmp_path / "saved.zip")
    assert set(earlier) <= set(restored.answers())


def test_an_owners_pictures_and_vectors_come_back(install, tmp_path):
    (pictures := tmp_path / "pictures").mkdir()
    Image.new("RGB", (30, 20), "red").save(pictures / "s1.png")
    ids = [f"s{number}" for number in range(8)]
    (tmp_path / "items.csv").write_text("id,title\n" + "".join(f"{id},Pot {id}\n" for id in ids))
    np.savez(tmp_path / "mine.npz", ids=ids, vectors=np.random.default_rng(0).random((8, 3)))
    old, new = install(), install()
    old.run("import_catalogue", tmp_path / "items.csv", "--images", pictures, "--no-build")
    old.run("import_model", "mine", tmp_path / "mine.npz")
    old.run("backup", tmp_path / "saved.zip")
    new.run("restore", tmp_path / "saved.zip")
    [picture], [vectors] = (list(old.data.rglob(name)) for name in ("*.jpg", "vectors.npy"))
    assert (new.data / vectors.relative_to(old.data)).read_bytes() == vectors.read_bytes()
    new.serve()
    assert requests.get(f"{new.url}/images/{picture.name}").content == picture.read_bytes()


def test_nothing_is_overwritten(install_demo, demo_backup):
    site, before = install_demo(), demo_backup[0].read_bytes()
    assert "already holds data" in site.attempt("restore", demo_backup[0]).stderr
    assert "already exists" in site.attempt("backup", demo_backup[0]).stderr
    assert demo_backup[0].read_bytes() == before


@pytest.mark.parametrize(
    ("flaw", "cause"), [("cut short", "damaged"), ("newer", "newer Similarity Lab")]
)
def test_a_backup_that_cannot_be_read_changes_nothing(install, demo_backup, tmp_path, flaw, cause):
    flawed = tmp_path / "flawed.zip"
    if flaw == "cut short":
        flawed.write_bytes(demo_backup[0].read_bytes()[:-1000])
    else:
        with ZipFile(flawed, "w") as archive:
            archive.writestr("backup.json", json.dumps({"format": 2, "migrations": []}))
    site = install()
    assert cause in site.attempt("restore", flawed).stderr
    site.run("restore", demo_backup[0])
