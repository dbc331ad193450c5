"""How other people answered a task's pairs."""

from collections import Counter
from dataclasses import dataclass

from labelling.models import Answer, Label, Task


@dataclass(frozen=True)
class Comparison:
    label: Label
    similar: int
    not_similar: int

    @property
    def votes(self) -> int:
        return self.similar + self.not_similar


def compare_with_crowd(task: Task) -> list[Comparison]:
    """Empty until the task is locked, so that nobody can answer after seeing the crowd."""
    if task.locked_at is None:
        return []
    others = Label.objects.given().filter(
        task__movie_id=task.movie_id,
        task__participant__study_id=task.participant.study_id,
        task__participant__exclusion_reason="",
    )
    votes = Counter(others.exclude(task=task).values_list("candidate_id", "answer"))
    return [
        Comparison(
            label,
            votes[label.candidate_id, Answer.SIMILAR],
            votes[label.candidate_id, Answer.NOT_SIMILAR],
        )
        for label in task.labels.given().select_related("candidate").order_by("position")
    ]
