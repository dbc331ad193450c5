"""Opening, pausing, closing and deleting a study."""

from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Status, Study, Task
from labelling.studies.concluding import conclude_if_due, settled
from labelling.studies.locking import lock_tasks

# Nothing follows CLOSED: reopening after a look at the final verdict would make it a chosen one.
NEXT_STATUSES: dict[str, list[str]] = {
    Status.DRAFT: [Status.OPEN],
    Status.OPEN: [Status.PAUSED, Status.CLOSED],
    Status.PAUSED: [Status.OPEN, Status.CLOSED],
}


def set_status(study: Study, status: str) -> None:
    """Safe to repeat."""
    with settled(study) as current:
        if status != current.status:
            _require_possible(current, status)
            # The wait for someone who has gone stands still while nobody can start a task.
            if Status.OPEN in (current.status, status) and current.status != Status.DRAFT:
                current.switched_at = timezone.now()
            current.status = status
            current.save(update_fields=["status", "switched_at"])
            if status == Status.CLOSED:
                lock_tasks(Task.objects.filter(participant__study=current))
            conclude_if_due(current)
    study.refresh_from_db()


def _require_possible(study: Study, status: str) -> None:
    if study.status == Status.CLOSED:
        study.require_unconcluded()
    if status not in NEXT_STATUSES[study.status]:
        allowed = " or ".join(NEXT_STATUSES[study.status])
        raise Conflict(f"This study is {study.status}, so it can only become {allowed}.", "status")
    if status == Status.OPEN and study.purged:
        raise Conflict("This study's TMDb lists were purged, so it cannot open.", "purged")


def delete_study(study: Study) -> None:
    with study.locked() as current:
        if current.plan_fixed_at:
            raise Conflict("Someone has joined this study, so it can only be closed.", "frozen")
        current.delete()
