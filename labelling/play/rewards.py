"""Points, streaks and milestones. None depends on which answer was given, or how fast."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from labelling.models import Origin, Participant, Study, Task
from models_catalog.models import is_own_catalogue

POINTS_PER_CARD = 10
POINTS_PER_FINISHED_TASK = 50
# Finished tasks needed for each title.
MILESTONES = {
    1: "Extra",
    3: "Stand-in",
    5: "Supporting role",
    10: "Lead",
    20: "Critic",
    40: "Director",
    100: "Legend",
}
# For an owner's catalogue, which may have nothing to do with the cinema.
PLAIN_TITLES = ["Newcomer", "Browser", "Regular", "Enthusiast", "Critic", "Connoisseur", "Legend"]


def points_for(cards: int, finished_tasks: int) -> int:
    return cards * POINTS_PER_CARD + finished_tasks * POINTS_PER_FINISHED_TASK


@dataclass(frozen=True)
class Score:
    points: int
    tasks: int
    streak: int

    @cached_property
    def _titles(self) -> dict[int, str]:
        plain = dict(zip(MILESTONES, PLAIN_TITLES, strict=True))
        return plain if is_own_catalogue() else MILESTONES

    @property
    def milestones(self) -> list[tuple[int, str, bool]]:
        return [(needed, title, self.tasks >= needed) for needed, title in self._titles.items()]

    @property
    def new_title(self) -> str | None:
        return self._titles.get(self.tasks)

    @property
    def next_milestone(self) -> tuple[int, str] | None:
        """How many more tasks earn the next title, and that title."""
        ahead = ((needed - self.tasks, title) for needed, title in self._titles.items())
        return next((milestone for milestone in ahead if milestone[0] > 0), None)


def score_of(participant: Participant) -> Score:
    tasks = list(participant.tasks.exclude(locked_at=None))
    finished = [task.locked_at.date() for task in tasks if task.finished and task.locked_at]
    return Score(
        points=points_for(sum(task.answer_count for task in tasks), len(finished)),
        tasks=len(finished),
        streak=streak(set(finished), timezone.now().date()),
    )


def streak(days: set[date], today: date) -> int:
    """Days in a row with a finished task. Today may still be to come."""
    last = today if today in days else today - timedelta(days=1)
    length = 0
    while last - timedelta(days=length) in days:
        length += 1
    return length


@dataclass(frozen=True)
class Place:
    rank: int
    username: str
    points: int
    tasks: int


def leaderboard(study: Study) -> list[Place]:
    """Everyone with points, best first. Equal points share a rank."""
    totals = (
        _played(study)
        .values_list("participant__username")
        .annotate(answers=Sum("answer_count"), done=Count("id", filter=Q(finished=True)))
    )
    ordered = sorted(
        (-points_for(cards, finished), name, finished) for name, cards, finished in totals
    )
    ranks: dict[int, int] = {}
    return [
        Place(ranks.setdefault(points, rank), name, -points, finished)
        for rank, (points, name, finished) in enumerate(ordered, start=1)
    ]


def shared_goal(study: Study) -> tuple[int, int]:
    """Answers so far, and the goal: the study's own, or else the next round number."""
    answers = _played(study).aggregate(total=Sum("answer_count", default=0))["total"]
    rounds = (step * 10**power for power in range(2, 12) for step in (1, 2, 5))
    return answers, study.answer_goal or next(goal for goal in rounds if goal > answers)


def _played(study: Study) -> QuerySet[Task]:
    return Task.objects.filter(
        participant__study=study, participant__origin=Origin.ACCOUNT, answer_count__gt=0
    )
