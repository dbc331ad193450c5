"""A thread that tells the database how a running job is doing, and listens for a cancel."""

import time
from contextlib import suppress
from threading import Event, Thread
from typing import Any, Self

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from models_catalog.models import Job

BEAT_SECONDS = 0.5
# Without news it writes less often, because each write holds up answers on SQLite.
QUIET_SECONDS = 3


class Cancelled(Exception):
    pass


def this_run(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this worker holds it."""
    return Job.objects.running().filter(id=job.id, run=job.run)


class Heartbeat:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._news: dict[str, Any] = {}
        self._cancelled, self._ended = Event(), Event()
        self._thread = Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._ended.set()
        self._thread.join()

    def progress(self, step: str, done: int = 0, total: int | None = None) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        self._news = {"step": step, "done": done, "total": total}

    def _beat(self) -> None:
        written, written_at = self._news, time.monotonic()
        while not self._ended.wait(BEAT_SECONDS):
            try:
                if not this_run(self._job).filter(cancel_requested=False).exists():
                    self._cancelled.set()
                news = self._news
                if news != written or time.monotonic() - written_at > QUIET_SECONDS:
                    this_run(self._job).update(**news, updated_at=timezone.now())
                    written, written_at = news, time.monotonic()
            except Error:
                with suppress(Error):
                    connection.close()  # The next beat connects afresh.
        connection.close()
