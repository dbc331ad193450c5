"""Whatever breaks, the export holds exactly the acknowledged answers, and nobody gets a 500."""

import subprocess
from contextlib import suppress
from random import Random

import pytest
import requests

from tests.deployment.crowd import Client, Crowd
from tests.installation import wait_until

FINE = {200, 201}


def test_32_clients_with_repeated_and_reordered_requests(install_demo, database):
    site = install_demo(**database)
    site.serve()
    with Crowd(site.url, 32) as crowd:
        crowd.await_answers(each=22)
    assert crowd.statuses == FINE
    assert site.answers() == crowd.answers
    assert site.report()["labels"] == len(crowd.answers)


def test_the_server_is_killed_under_load(install_demo, database):
    site = install_demo(**database)
    site.serve()
    with Crowd(site.url, 8) as crowd:
        for _ in range(2):
            site.kill()
            site.serve()
            crowd.await_answers()
    assert crowd.statuses == FINE | {"no reply"}
    assert site.answers() == crowd.answers


def test_postgresql_crashes_and_restarts(install_demo, postgres):
    site = install_demo(DATABASE_URL=postgres.new_database())
    site.serve()
    with Crowd(site.url, 8) as crowd:
        postgres.crash()
        try:
            assert requests.get(f"{site.url}/healthz").status_code == 503
            assert "database is not available" in requests.get(f"{site.url}/s/demo/").text
            wait_until(lambda: 503 in crowd.statuses)
        finally:
            postgres.start()
        crowd.await_answers()
    assert crowd.statuses == FINE | {503}
    assert site.answers() == crowd.answers


def test_labelling_goes_on_while_redis_is_down(install_demo, redis_server):
    site = install_demo(REDIS_URL=redis_server.url)
    site.serve()
    with Crowd(site.url, 4) as crowd:
        redis_server.crash()
        crowd.await_answers(each=21)
        Client(site.url)
    assert crowd.statuses == FINE
    assert site.answers() == crowd.answers


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_refused_clearly_and_play_resumes_afterwards(small_disk, install_demo):
    site = install_demo(SIMLAB_DATA_DIR=str(small_disk / "data"))
    site.serve()
    bystander = Client(site.url)
    with Crowd(site.url, 4) as crowd:
        with (small_disk / "filler").open("wb", buffering=0) as filler, suppress(OSError):
            while filler.write(bytes(4096)):
                pass
        wait_until(lambda: 507 in crowd.statuses)
        refusal = bystander.attempt("POST", "studies/demo/tasks/", {"movie": 1})
        (small_disk / "filler").unlink()
        crowd.await_answers()
    assert "disk is full" in refusal.json()["detail"]
    bystander.play(1, Random(0))
    assert 500 not in crowd.statuses
    assert site.answers() == sorted(crowd.answers + bystander.answers)
