"""How far a participant is with the work asked. Their pages and the payment list both go by it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from labelling.models import Participant, Status, Study


@dataclass(frozen=True)
class Standing:
    tasks_done: int
    # None without a time block. The block starts with the first task.
    time_left: timedelta | None
    # How many more movies they can stop early and still meet the quota. None if it is no concern.
    spare_movies: int | None
    # The quota is met, or the time block is over with at least one finished task.
    fulfilled: bool
    # They have earned the completion code. Without a quota or a time block, one task does.
    work_done: bool
    out_of_movies: bool
    study_ended: bool

    @property
    def over(self) -> bool:
        """Whether there is no new task for them."""
        return self.fulfilled or self.out_of_movies or self.study_ended

    @property
    def minutes_left(self) -> int:
        return -int(-(self.time_left or timedelta()).total_seconds() // 60)


# To aggregate or annotate participants with.
PROGRESS: dict[str, Any] = {
    "done": Count("tasks", filter=Q(tasks__finished=True)),
    "locked": Count("tasks__locked_at"),
    "started": Count("tasks"),
    "began": Min("tasks__started_at"),
}


def standing(participant: Participant, progress: dict[str, Any], playable: int) -> Standing:
    """`playable` counts the study's movies, and is 0 once its lists are purged."""
    study, done = participant.study, progress["done"] + participant.tasks_before_withdrawal
    out_of_movies = 0 < playable <= progress["locked"]
    time_left = _time_left(participant, progress["began"])
    # Merely waiting must not earn the completion code.
    fulfilled = done > 0 and time_left is not None and (out_of_movies or not time_left)
    spare = None
    if quota := study.task_quota:
        # A study from the first release may ask for more movies than it has.
        quota = min(quota, playable or quota)
        fulfilled |= done >= quota
        if playable and not study.minutes:
            spare = playable - quota - (progress["locked"] - done)
    enough = not (study.task_quota or study.minutes) or participant.completed_at is not None
    nothing_left = not playable and progress["locked"] == progress["started"]
    return Standing(
        tasks_done=done,
        time_left=time_left,
        spare_movies=spare,
        fulfilled=fulfilled,
        work_done=fulfilled or (enough and done > 0),
        out_of_movies=out_of_movies,
        study_ended=study.status == Status.CLOSED or nothing_left,
    )


def _time_left(participant: Participant, began: datetime | None) -> timedelta | None:
    study, now = participant.study, timezone.now()
    if not study.minutes:
        return None
    if participant.withdrawn_at:
        # Their tasks are gone, and with them the block's start.
        began, now = participant.consented_at, participant.withdrawn_at
    spent = min(now, _closed_at(study) or now) - began if began else timedelta()
    return max(timedelta(minutes=study.minutes) - spent, timedelta())


def _closed_at(study: Study) -> datetime | None:
    if study.status != Status.CLOSED:
        return None
    return max(filter(None, [study.switched_at, study.concluded_at]), default=None)
