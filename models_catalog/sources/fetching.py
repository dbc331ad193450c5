"""Fetching many movies at once, and saving as they arrive so that any run can be resumed."""

import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from models_catalog.catalogue.facts import Facts, save_facts
from models_catalog.errors import InputError
from models_catalog.models import Movie, Source
from models_catalog.progress import Progress
from models_catalog.sources.client import CONNECTIONS, Failed, Paused, Unreachable
from models_catalog.sources.omdb import Omdb
from models_catalog.sources.tmdb import Tmdb

SECONDS_BETWEEN_SAVES = 1
# This many unanswered movies in a row mean that the service is down.
OUTAGE = CONNECTIONS


@dataclass
class Tally:
    fetched: int = 0
    unknown: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    # Why the service ended the run early, if it did.
    paused: str = ""

    @property
    def tried(self) -> int:
        return self.fetched + self.unknown + self.failures.total()


class Run:
    """Threads only talk to the service; the caller's thread alone uses the database."""

    def __init__(self, source: Source, client: Tmdb | Omdb) -> None:
        self._source, self._client, self._tally = source, client, Tally()
        self._running: dict[Future[Facts], int] = {}
        self._unsaved: dict[int, Facts] = {}
        self._unanswered = 0

    def fetch(self, movies: list[Movie], progress: Progress) -> Tally:
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            self._work_through(movies, pool, progress)
        except Paused as pause:
            self._tally.paused = str(pause)
        finally:
            self._client.stop()
            pool.shutdown(cancel_futures=True)
            self._client.session.close()
            # Answers that were already on their way have been paid for.
            for future, movie_id in self._running.items():
                if not future.cancelled() and not future.exception():
                    self._keep(movie_id, future.result())
            self._save()
        return self._tally

    def _work_through(
        self, movies: list[Movie], pool: ThreadPoolExecutor, progress: Progress
    ) -> None:
        waiting, saved_at = iter(movies), time.monotonic()
        while self._tally.tried < len(movies):
            progress(f"Asking {self._client.service}", self._tally.tried, len(movies))
            # Enough are queued for the threads to carry on during a save.
            for movie in islice(waiting, 4 * CONNECTIONS - len(self._running)):
                self._running[pool.submit(self._fetch_one, movie)] = movie.id
            for future in wait(self._running, SECONDS_BETWEEN_SAVES, FIRST_COMPLETED).done:
                self._collect(future)
            if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                self._save()
                saved_at = time.monotonic()

    def _fetch_one(self, movie: Movie) -> Facts:
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            return self._client.fetch(movie)
        raise Failed("an answer of an unexpected shape")

    def _collect(self, future: Future[Facts]) -> None:
        movie_id = self._running.pop(future)
        try:
            self._keep(movie_id, future.result())
        except Failed as failure:
            self._tally.failures[str(failure)] += 1
            self._unanswered += isinstance(failure, Unreachable)
            if self._unanswered >= OUTAGE:
                raise InputError(
                    f"{self._client.service} is not answering ({failure}). What was fetched is"
                    " kept: check the connection, or run this again later."
                ) from None

    def _keep(self, movie_id: int, facts: Facts) -> None:
        self._unsaved[movie_id], self._unanswered = facts, 0
        self._tally.fetched += bool(facts)
        self._tally.unknown += not facts

    def _save(self) -> None:
        if self._unsaved:
            save_facts(self._source, self._unsaved)
            self._unsaved = {}
