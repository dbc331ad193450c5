"""Recording an answer: the hottest path in the product."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Card, Status, Task

CARDS_SHOWN = 8


def record_answer(
    participant_ids: Sequence[int], card_id: int, answer: str, revision: int | None = None
) -> int:
    """Set one of these participants' cards to `answer`, or to "" to undo it. Returns its task id.

    A repeat, or a request older than the card's revision, succeeds and changes nothing.
    """
    # Built before the transaction, which on SQLite holds up every other writer.
    state = (
        Task.objects.select_for_update(of=["self"])
        .filter(cards__id=card_id, participant_id__in=participant_ids)
        .values_list("id", "finished_at", "participant__study__status")
    )
    if revision is None:
        news, values = ~Q(answer=answer), {}
    else:
        news, values = Q(revision__lt=revision) | Q(changed_at=None), {"revision": revision}
    changed = Card.objects.filter(news, id=card_id)
    with transaction.atomic():
        if not state:
            raise Card.DoesNotExist
        [(task_id, finished_at, status)] = state
        if finished_at is None and status != Status.CLOSED:
            changed.update(answer=answer, changed_at=timezone.now(), **values)
        elif changed.exclude(answer=answer).exists():
            cause = "This task is finished" if finished_at else "This study has ended"
            raise Conflict(f"{cause}, so its answers can no longer change.", "locked")
    return task_id


def next_card(task_id: int) -> Card | None:
    """The card that an answer has just brought into view: the last of those shown."""
    waiting = Card.objects.filter(task_id=task_id, answer="").order_by("position")
    return waiting.select_related("candidate", "task")[CARDS_SHOWN - 1 :].first()
