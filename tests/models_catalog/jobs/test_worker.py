"""Real workers on both brokers."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing

from tests.installation import wait_until

IMPORTS = "from models_catalog.jobs.control import *; from tests.models_catalog.jobs import work"


def control(site, code):
    site.run("shell", "-c", f"{IMPORTS}; {code}")


def start(site):
    control(site, f"start_job(work.wait_for, 'Work', gate={str(site.folder / 'gate')!r})")


def job_has(site, condition):
    """Wait for the condition, and return the job's step."""

    def row():
        with closing(sqlite3.connect(site.data / "db.sqlite3", timeout=20)) as database:
            query = f"SELECT step FROM models_catalog_job WHERE {condition}"
            return database.execute(query).fetchone()

    return wait_until(row, seconds=90)[0]


def process_at(site, run):
    return int(job_has(site, f"state = 'running' AND run = {run} AND total = 2"))


def ps(field, pid):
    command = ["ps", "-o", f"{field}=", "-p", str(pid)]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def test_serve_runs_a_worker_that_survives_kills_and_ends_with_it(install):
    site = install()
    server = site.serve()
    start(site)
    child = process_at(site, run=1)
    assert int(ps("nice", child)) >= 10
    os.kill(int(ps("ppid", child)), signal.SIGKILL)
    child = process_at(site, run=2)
    processes = [child, ps("ppid", child)]
    server.kill()
    wait_until(lambda: all(ps("stat", pid)[:1] in ("", "Z") for pid in processes), seconds=20)


def test_a_job_waits_out_redis_and_a_killed_child_and_can_be_cancelled(install, redis_server):
    site = install(REDIS_URL=redis_server.url)
    site.run("migrate")
    site.start("worker")
    wait_until(lambda: "waiting for jobs" in site.output)
    redis_server.crash()
    start(site)
    job_has(site, "state = 'waiting'")
    redis_server.start()
    os.kill(process_at(site, run=1), signal.SIGKILL)
    process_at(site, run=2)
    control(site, "cancel_job(Job.objects.get())")
    job_has(site, "state = 'cancelled'")
    (site.folder / "gate").touch()
    control(site, "retry_job(Job.objects.get())")
    job_has(site, "state = 'done' AND message = 'Through'")


def test_loading_the_site_imports_neither_celery_nor_the_heavy_libraries(install):
    heavy = "{'celery', 'kombu', 'numba', 'scipy', 'polars', 'sklearn', 'matplotlib'}"
    code = (
        f"import sys, similarity_lab.urls, similarity_lab.server; print({heavy} & {{*sys.modules}})"
    )
    assert install().run("shell", "-v0", "-c", code).strip() == "set()"
