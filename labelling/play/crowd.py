"""How other people answered a task's pairs."""

from collections import Counter
from dataclasses import dataclass

from labelling.models import Answer, Card, Task


@dataclass(frozen=True)
class Comparison:
    card: Card
    similar: int
    not_similar: int

    @property
    def votes(self) -> int:
        return self.similar + self.not_similar


def compare_with_crowd(task: Task) -> list[Comparison]:
    """Empty until the task is locked, so that nobody can answer after seeing the crowd."""
    if task.finished_at is None:
        return []
    others = Card.objects.labels().filter(
        task__movie_id=task.movie_id,
        task__participant__study_id=task.participant.study_id,
        task__participant__exclusion_reason="",
    )
    votes = Counter(others.exclude(task=task).values_list("candidate_id", "answer"))
    return [
        Comparison(
            card,
            votes[card.candidate_id, Answer.SIMILAR],
            votes[card.candidate_id, Answer.NOT_SIMILAR],
        )
        for card in task.cards.labels().select_related("candidate").order_by("position")
    ]
