"""The Celery app. Its one message says "look for jobs", so losing or repeating it is harmless."""

import logging
import warnings
from contextlib import suppress
from queue import Empty
from typing import Any

from celery import Celery, bootsteps
from celery.exceptions import SecurityWarning
from celery.worker.state import reserved_requests
from django.conf import settings
from django.db import connections
from kombu.exceptions import OperationalError
from kombu.transport import filesystem

from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.storage import data_path

CONCURRENCY = 2
LOOK_EVERY_SECONDS = 5

logger = logging.getLogger(__name__)


class FolderTransport(filesystem.Transport):
    class Channel(filesystem.Channel):
        def _get(self, queue: str, timeout: object = None) -> Any:
            try:
                return super()._get(queue)
            except ValueError as error:
                # kombu can read a message before its sender has written it, and would then stop.
                raise Empty from error


def broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        options = {"socket_connect_timeout": 2, "socket_timeout": 2}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    folder = data_path("broker")
    folder.mkdir(exist_ok=True)
    places = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(folder))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": f"{__name__}:FolderTransport",
        "broker_transport_options": {**places, "polling_interval": 0.2},
    }


def make_app() -> Celery:
    app = Celery("similarity_lab", fixups=[], set_as_current=False)
    app.conf.update(
        **broker(),
        broker_connection_max_retries=None,
        task_default_queue="similarity-lab",
        task_ignore_result=True,
        worker_concurrency=CONCURRENCY,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        # In KiB. A process that a build has grown is replaced, which gives the memory back.
        worker_max_memory_per_child=300_000,
    )
    app.task(look_for_jobs, name="look_for_jobs", shared=False)
    app.steps["consumer"].add(Rounds)
    return app


def look_for_jobs() -> None:
    try:
        run_waiting_jobs()
    finally:
        connections.close_all()


def wake_worker() -> None:
    with make_app() as app:
        _send(app)


def _send(app: Celery) -> None:
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task("look_for_jobs", connection=connection, retry=False, ignore_result=True)
    except OperationalError:
        logger.warning("The broker cannot be reached. Jobs wait until it is back.")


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
            _send(app)


def run_worker() -> None:
    # A database connection must not be carried into the processes that Celery forks.
    connections.close_all()
    # Celery warns of running as root, which is no riskier for it than for the web server.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app = make_app()
    app.set_default()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--loglevel=WARNING", *alone])
