"""Getting a judge's replies, several at once, and never twice."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait

from labelling.judges.endpoint import Endpoint
from labelling.models import JudgeReply
from models_catalog.errors import InputError
from models_catalog.sources.client import Failed, Paused

AT_ONCE = 8
SECONDS_BETWEEN_SAVES = 1
# After this many questions in a row without an answer, more would only waste time and money.
HOPELESS = 16
NO_ANSWER = "a reply that is no number from 0 to 1"


class Replies:
    """Threads only talk to the endpoint; the caller's thread alone uses the database."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.paid = self.reused = 0
        self.failures = Counter[str]()
        self._endpoint, self._pool = endpoint, ThreadPoolExecutor(AT_ONCE)
        self._running: dict[Future[float | None], JudgeReply] = {}
        self._in_vain = 0

    def to(
        self, questions: Iterable[str], from_tmdb: Collection[str], tick: Callable[[], None]
    ) -> dict[str, float]:
        """The value of each question that has one. `tick` is called while waiting."""
        asked = {self._endpoint.key_of(question): question for question in questions}
        stored = JudgeReply.objects.filter(key__in=asked)
        known = set(stored.values_list("key", flat=True))
        self.reused += len(known)
        for key, question in asked.items():
            if key not in known:
                reply = JudgeReply(key=key, from_tmdb=question in from_tmdb)
                self._running[self._pool.submit(self._endpoint.ask, question)] = reply
        while self._running:
            tick()
            done = wait(self._running, SECONDS_BETWEEN_SAVES, FIRST_EXCEPTION).done
            in_order = [future for future in self._running if future in done]
            self._save(in_order)
            for future in in_order:
                self._check(future)
        values = stored.values_list("key", "value")
        return {asked[key]: value for key, value in values if value is not None}

    def close(self) -> None:
        self._endpoint.stop()
        self._pool.shutdown(cancel_futures=True)
        self._endpoint.session.close()
        # Replies that were already on their way have been paid for.
        self._save([future for future in self._running if not future.cancelled()])

    def _save(self, done: list[Future[float | None]]) -> None:
        replies = []
        for future in done:
            reply = self._running.pop(future)
            if not future.exception():
                reply.value = future.result()
                replies.append(reply)
        JudgeReply.objects.bulk_create(replies, ignore_conflicts=True)
        self.paid += len(replies)

    def _check(self, future: Future[float | None]) -> None:
        try:
            cause = NO_ANSWER if future.result() is None else ""
        except Failed as failure:
            cause = str(failure)
        except Paused as pause:
            raise InputError(f"{pause} Ask again then.") from None
        self._in_vain = self._in_vain + 1 if cause else 0
        if cause:
            self.failures[cause] += 1
        if self._in_vain >= HOPELESS:
            raise InputError(
                f"The judge gave no answer on {HOPELESS} pairs in a row ({cause}). Check its "
                "address and model, or ask again later."
            )
