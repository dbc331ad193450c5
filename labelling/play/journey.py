"""Where a participant stands between consent and the completion page."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from labelling.models import Participant, Status
from labelling.play.shelves import shelves_of
from labelling.studies.concluding import settle


@dataclass(frozen=True)
class Standing:
    tasks_done: int
    # None without a time block. The block starts with the first task.
    time_left: timedelta | None
    # The quota is met or the time block is over with at least one finished task done.
    fulfilled: bool

    @property
    def minutes_left(self) -> int:
        return -int(-(self.time_left or timedelta()).total_seconds() // 60)


def standing_of(participant: Participant) -> Standing:
    study = participant.study
    tasks = participant.tasks.aggregate(
        done=Count("id", filter=Q(finished=True)), began=Min("started_at")
    )
    time_left = None
    if study.minutes:
        spent = timezone.now() - tasks["began"] if tasks["began"] else timedelta()
        time_left = max(timedelta(minutes=study.minutes) - spent, timedelta())
    quota_met = study.task_quota is not None and tasks["done"] >= study.task_quota
    # Merely waiting must not earn the completion code.
    time_served = time_left == timedelta() and tasks["done"] > 0
    return Standing(tasks["done"], time_left, quota_met or time_served)


def is_over(participant: Participant, standing: Standing) -> bool:
    """Whether there is nothing more for this participant to play."""
    study = participant.study
    if standing.fulfilled or study.status == Status.CLOSED:
        return True
    tasks = dict(participant.tasks.values_list("movie_id", "locked_at"))
    return all(tasks.values()) and shelves_of(study).playable <= tasks.keys()


def may_complete(participant: Participant, standing: Standing) -> bool:
    """Without a quota or a time block, one finished task is enough."""
    study = participant.study
    open_ended = not (study.task_quota or study.minutes)
    return (open_ended and standing.tasks_done > 0) or is_over(participant, standing)


def complete(participant: Participant, survey: list[dict[str, Any]]) -> None:
    mark(participant, "completed_at", survey=survey)
    settle(participant.study)


def mark(participant: Participant, moment: str, **values: object) -> None:
    """Record the first time that `consented_at`, `trained_at` or `completed_at` is reached."""
    unmarked = Participant.objects.filter(id=participant.id, withdrawn_at=None, **{moment: None})
    unmarked.update(**{moment: timezone.now()}, **values)
