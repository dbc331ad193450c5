import resource
import sys
from itertools import repeat
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.deployment.crowd import Client

MEMORY_CAP = 1024**3


@pytest.mark.parametrize("role", ["participant", "experimenter"])
def test_schemathesis_finds_no_server_error(install_demo, database, role):
    site = install_demo(**database)
    site.serve()
    player = Client(site.url)
    player.play(1, Random(0))
    task = player.call("POST", "studies/demo/tasks/", {"movie": 2})
    if role == "participant":
        cookies = player.session.cookies
        jar = "; ".join(f"{name}={value}" for name, value in cookies.items())
        headers = {"Cookie": jar, "X-CSRFToken": cookies["csrftoken"]}
    else:
        make = (
            "from labelling.access.tokens import *; print(create_token(User.objects.get(), 'test'))"
        )
        headers = {"Authorization": f"Token {site.run('shell', '-v0', '-c', make).strip()}"}
        assert player.session.get(f"{site.url}/api/studies/", headers=headers).ok
    # Real names, or nearly every request would end at a 404.
    (site.folder / "schemathesis.toml").write_text(f"""
        parameters = {{ slug = "demo" }}
        [[operations]]
        include-path-regex = "/cards/"
        parameters = {{ id = {task["cards"][0]["id"]} }}
    """)
    site.program = [str(Path(sys.executable).with_name("schemathesis"))]
    result = site.attempt(
        "run", f"{site.url}/api/schema/", "--url", site.url, "--checks", "not_a_server_error",
        "--phases", "examples,coverage,fuzzing", "--max-examples", 25, "--seed", 1,
        *(f"--header={name}: {value}" for name, value in headers.items()),
    )  # fmt: skip
    assert result.returncode == 0, result.stdout
    assert "Traceback" not in site.output


def cap_memory(process):
    family = [
        process.pid,
        *map(int, Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()),
    ]
    for pid in family:
        resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped with prlimit")
def test_oversized_requests_are_refused_under_a_memory_cap(install_demo):
    site = install_demo()
    cap_memory(site.serve())
    player = Client(site.url)
    refused = player.attempt("POST", "studies/demo/tasks/", {"movie": "x" * 2**20})
    assert refused.status_code == 413 and refused.headers["Connection"] == "close"
    assert "200 characters" in player.attempt("GET", f"studies/demo/movies/?q={'x' * 201}").text
    headers = {
        "X-CSRFToken": player.session.cookies["csrftoken"],
        "Content-Type": "application/json",
    }
    nested = player.session.post(
        f"{site.url}/api/studies/demo/tasks/", "[" * 100_000, headers=headers
    )
    assert nested.status_code == 400
    for path in (f"play/{10**30}/", "?PID=%00"):
        assert player.session.get(f"{site.url}/s/demo/{path}").ok
    player.play(1, Random(0))
    assert site.answers() == player.answers


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped with prlimit")
def test_a_zip_that_unpacks_past_the_limit_is_refused_under_a_memory_cap(install, tmp_path):
    with ZipFile(tmp_path / "huge.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("movies.csv", "movieId,title,genres\n1,One (1999),Drama\n")
        with archive.open("ratings.csv", "w", force_zip64=True) as ratings:
            ratings.writelines(repeat(bytes(2**24), 140))
    site = install()
    site.run("migrate")
    site.program = ["prlimit", f"--data={MEMORY_CAP}", *site.program]
    assert "limit" in site.attempt("import_movielens", tmp_path / "huge.zip").stderr
