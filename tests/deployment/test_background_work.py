"""Imports, builds and exports beside people who are labelling, and workers killed amid them."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.deployment.crowd import Crowd
from tests.deployment.releases import write_release
from tests.installation import wait_until


@pytest.fixture
def site(install, tmp_path):
    def make(**environment):
        site = install(**environment)
        site.serve(
            "demo", "--movielens", write_release(tmp_path / "first", movies=500, ratings=20_000)
        )
        return site

    return make


@pytest.fixture
def larger_release(tmp_path):
    return write_release(tmp_path / "second", movies=20_000, ratings=2_000_000, seed=1)


def test_people_notice_no_import_rebuild_or_export_and_results_do_not_shift(
    site, database, larger_release, tmp_path
):
    site = site(**database)
    finished_study, lists = (
        site.report("demo-simulated"),
        site.run("similar", 1, "--model", "cf-cosine"),
    )
    with Crowd(site.url, 4) as crowd:
        crowd.await_answers(each=10)
        before = site.labels()
        site.run("import_movielens", larger_release)
        site.run("build_models", "cf-cosine")
        site.run("export", "demo", tmp_path / "bundle")
        crowd.await_answers(each=21)
    assert site.run("similar", 1, "--model", "cf-cosine") != lists
    assert crowd.statuses == {200, 201}
    assert site.answers() == crowd.answers
    assert site.report("demo-simulated") == finished_study
    after = {(row["movie_id"], row["candidate_id"]): row["models"] for row in site.labels()}
    assert all(after[row["movie_id"], row["candidate_id"]] == row["models"] for row in before)
    assert max(int(candidate) for _, candidate in after) <= 500


def test_a_release_with_other_numbering_never_repoints_labels(site, tmp_path):
    site = site()
    before = site.labels("demo-simulated")
    renumbered = write_release(tmp_path / "other", movies=500, ratings=20_000, first_title=7)
    assert "numbers its movies differently" in site.attempt("import_movielens", renumbered).stderr
    assert site.labels("demo-simulated") == before


IMPORT_UNTIL_KILLED = """
import os, signal
from django.db import connection
from models_catalog.catalogue.metadata import import_metadata

def die_once_written(execute, *statement):
    result = execute(*statement)
    if statement[0].startswith("UPDATE") and Movie.objects.get(id=4000).plot:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

with connection.execute_wrapper(die_once_written):
    import_metadata("plots.csv")
"""


def test_a_killed_metadata_import_changes_nothing(install, database, tmp_path):
    site = install(**database)
    site.run("migrate")
    site.run("import_movielens", write_release(tmp_path / "release", movies=4000, ratings=1000))
    rows = "".join(f"{id},A plot.\n" for id in range(1, 4001))
    (site.folder / "plots.csv").write_text(f"movieId,plot\n{rows}")
    count = "print(Movie.objects.exclude(plot='').count(), MovieFacts.objects.count())"
    assert site.attempt("shell", "-c", IMPORT_UNTIL_KILLED).returncode == -signal.SIGKILL
    assert site.run("shell", "-c", count).splitlines()[-1] == "0 0"
    site.run("import_metadata", "plots.csv")
    assert site.run("shell", "-c", count).splitlines()[-1] == "4000 4000"


@pytest.mark.parametrize("work", ["import", "build"])
def test_a_killed_worker_leaves_nothing_half_made_and_its_job_resumes(
    site, redis_server, larger_release, work
):
    site = site(REDIS_URL=redis_server.url)

    def query(sql):
        with closing(sqlite3.connect(site.data / "db.sqlite3")) as database:
            return database.execute(sql).fetchone()[0]

    if work == "import":
        job = "import_release", {"release": str(larger_release)}
        steps, visible, end = (
            ("Reading", "Indexing"),
            "SELECT COUNT(*) FROM models_catalog_movie",
            20_000,
        )
    else:
        site.run("import_movielens", larger_release)
        job = "build", {"names": ["cf-pearson-shrunk"]}
        steps, visible, end = ("Comparing",), "SELECT COUNT(*) FROM models_catalog_build", 4
    # Having to compile keeps a build going long enough to be caught in the middle.
    site.environment["NUMBA_CACHE_DIR"] = str(site.folder / "compiled")
    start = query(visible)
    site.queue_job(*job)
    with Crowd(site.url, 2) as crowd:
        worker = site.start("worker")
        wait_until(
            lambda: query("SELECT step FROM models_catalog_job WHERE title = 'Work'").startswith(
                steps
            )
        )
        os.killpg(worker.pid, signal.SIGKILL)
        crowd.await_answers()
    assert query(visible) == start
    site.start("worker")
    wait_until(lambda: query("SELECT state FROM models_catalog_job WHERE title = 'Work'") == "done")
    assert query(visible) == end
    assert crowd.statuses == {200, 201}
    assert site.answers() == crowd.answers
