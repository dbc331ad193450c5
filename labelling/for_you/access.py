"""When a participant may use "Movies for you"."""

from django.db.models import QuerySet

from labelling.errors import Conflict
from labelling.models import Participant, Status, Task


def tasks_under_way(participant: Participant) -> QuerySet[Task]:
    """The tasks whose answers can still change, and so could be swayed by a recommendation."""
    if participant.study.status == Status.CLOSED:
        return participant.tasks.none()
    return participant.tasks.filter(locked_at=None)


def require_between_tasks(participant: Participant) -> None:
    if tasks_under_way(participant).exists():
        raise Conflict("Finish or stop the movie you are playing first.", "task_open")
    if not participant.tasks.exists():
        raise Conflict("Play one movie first.", "no_task")
