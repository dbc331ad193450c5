import stat
import subprocess
import sys
from random import Random

import pytest
import requests

from tests.deployment.crowd import Client
from tests.installation import ROOT, program
from tests.services.movie_apis import TOKEN, FakeTmdb


def test_a_second_run_keeps_the_data_and_no_address_is_kept(install):
    site = install()
    site.serve("demo")
    assert site.printed("Participant link") == f"{site.url}/s/demo/"
    assert "bundled sample" in requests.get(site.printed("Participant link")).text
    assert "Cannot listen" in site.attempt("serve", "--port", site.port).stderr
    player = Client(site.url)
    player.play(1, Random(0))
    site.kill()
    site.serve("demo")
    player.play(2, Random(0))
    assert site.answers() == player.answers
    assert site.report("demo-simulated")["labels"] > 1000
    challenge = site.report("demo-challenger")
    assert (challenge["study"]["simulated"], challenge["conclusion"]["reason"]) == (
        True,
        "answered",
    )
    assert challenge["verdict"]["challenger"] == "better"
    assert site.output.count(site.printed("Admin password")) == 1

    assert stat.S_IMODE((site.data / "secret-key").stat().st_mode) == 0o600
    stored = b"".join(file.read_bytes() for file in site.data.glob("db.sqlite3*"))
    assert player.username.encode() in stored
    assert b"127.0.0.1" not in stored
    assert site.output.count("127.0.0.1") == site.output.count(site.url)


def test_on_a_release_with_a_token_it_adds_tmdbs_lists_and_posters(install, tmp_path):
    rng, movies, release = Random(0), range(1, 31), tmp_path / "release"
    release.mkdir()
    tables = {
        "movies": ["movieId,title,genres", *(f"{id},Film {id} (1999),Drama" for id in movies)],
        "links": ["movieId,imdbId,tmdbId", *(f"{id},{id},{id + 100}" for id in movies)],
        "ratings": ["userId,movieId,rating,timestamp"]
        + [f"{user},{id},{rng.randint(1, 5)},0" for user in range(1, 9) for id in movies],
        "facts": ["movieId,plot", "1,A plot from the file."],
    }
    for name, lines in tables.items():
        (release / f"{name}.csv").write_text("\n".join(lines))
    with FakeTmdb().running() as tmdb:
        for id in movies:
            tmdb.add(id + 100, id, similar=range(101, 115), poster_path=f"/{id}.jpg")
        site = install(TMDB_TOKEN=TOKEN, TMDB_BASE_URL=tmdb.url)
        for _ in range(2):
            site.kill()
            site.serve("demo", "--movielens", release, "--metadata", release / "facts.csv")
    assert (len(tmdb.asked), site.output.count("Imported release")) == (30, 1)
    assert len(site.report()["models"]) == 4
    movie = Client(site.url).call("POST", "studies/demo/tasks/", {"movie": 1})["movie"]
    assert (movie["plot"], movie["poster_url"][-6:]) == ("A plot from the file.", "/1.jpg")
    assert "not endorsed, certified" in requests.get(f"{site.url}/s/demo/").text
    assert TOKEN not in site.output


def test_real_data_never_joins_the_sample(install_demo, shared_data):
    site = install_demo()
    refusal = site.attempt(
        "demo", "--port", site.port, "--movielens", shared_data / "ml-latest-small"
    )
    assert "SIMLAB_DATA_DIR" in refusal.stderr


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_installed_outside_the_checkout(install, tmp_path, origin):
    def pip(*arguments):
        offline = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]
        subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)

    if origin == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        [source] = tmp_path.glob("*.whl")
    elif program("git") and (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    target = tmp_path / "installed"
    pip("install", "--target", target, source)
    site = install(PYTHONPATH=str(target))
    site.program = [sys.executable, str(target / "bin" / "similarity-lab")]
    assert str(target) in site.run("findstatic", "frontend/js/board.js")
    site.serve("demo")
    for path in (
        "s/demo/",
        "console/sign-in/",
        "static/frontend/js/board.js",
        "static/frontend/css/console.css",
    ):
        assert requests.get(f"{site.url}/{path}").status_code == 200
    player = Client(site.url)
    player.play(1, Random(0))
    site.run("export", "demo", tmp_path / "bundle")
    assert site.answers() == player.answers
