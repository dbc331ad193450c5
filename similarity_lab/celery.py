"""The Celery worker that runs the console's jobs."""

import warnings
from contextlib import suppress
from typing import Any

import django
from celery import Celery, bootsteps, shared_task
from celery.exceptions import SecurityWarning
from celery.worker.state import reserved_requests
from django.apps import apps
from django.db import connections

from models_catalog.jobs.broker import MESSAGE, make_app, send_wake_up
from models_catalog.storage import data_path

CONCURRENCY = 2
LOOK_EVERY_SECONDS = 5


def make_worker() -> Celery:
    app = make_app()
    app.conf.update(
        broker_connection_max_retries=None,
        # Where processes are spawned, as on macOS, each starts empty and must import the task.
        imports=[__name__],
        worker_proc_alive_timeout=60,
        worker_concurrency=CONCURRENCY,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        # In KiB. A process that a build has grown is replaced, which gives the memory back.
        worker_max_memory_per_child=300_000,
    )
    app.steps["consumer"].add(Rounds)
    return app


@shared_task(name=MESSAGE)
def look_for_jobs() -> None:
    if not apps.ready:
        django.setup()
    # It imports models, which a spawned process cannot do any earlier.
    from models_catalog.jobs.running import run_waiting_jobs

    try:
        run_waiting_jobs()
    finally:
        connections.close_all()


class Rounds(bootsteps.StartStopStep):
    """Look for jobs unprompted, to find those whose message or whose worker was lost."""

    requires = ["celery.worker.consumer.tasks:Tasks"]
    timer = None

    def start(self, consumer: Any) -> None:
        self.look(consumer.app)
        self.timer = consumer.timer.call_repeatedly(LOOK_EVERY_SECONDS, self.look, [consumer.app])

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()

    def look(self, app: Celery) -> None:
        # For health checks. A full disk must not end the rounds.
        with suppress(OSError):
            data_path("worker-alive").touch()
        if len(reserved_requests) < CONCURRENCY:
            send_wake_up(app)


def run_worker() -> None:
    # A database connection must not be carried into the processes that Celery forks.
    connections.close_all()
    # Celery warns of running as root, which is no riskier for it than for the web server.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app = make_worker()
    app.set_default()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--loglevel=WARNING", *alone])
