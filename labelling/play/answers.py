"""Recording an answer: the hottest path in the product.

It is plain SQL because composing these queries takes the ORM far longer than running them, and
because one statement holds SQLite's write lock without waiting for the interpreter.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Card, Status

CARDS_SHOWN = 8

RECORD = """
    UPDATE labelling_card
    SET answer = %(answer)s, changed_at = %(now)s, revision = COALESCE(%(revision)s, revision)
    WHERE id = %(card)s
      AND (changed_at IS NULL OR COALESCE(revision < %(revision)s, answer <> %(answer)s))
      AND EXISTS (
        SELECT 1 FROM labelling_task task
        JOIN labelling_participant participant ON participant.id = task.participant_id
        JOIN labelling_study study ON study.id = participant.study_id
        WHERE task.id = labelling_card.task_id AND participant.id IN ({owners})
          AND task.finished_at IS NULL AND study.status <> 'closed'
        {lock}
      )
"""
NEXT = f"""
    SELECT card.*, task.full_details FROM labelling_card card
    JOIN labelling_task task ON task.id = card.task_id
    WHERE card.task_id = (SELECT task_id FROM labelling_card WHERE id = %s) AND card.answer = ''
    ORDER BY card.position LIMIT 1 OFFSET {CARDS_SHOWN - 1}
"""


def record_answer(
    participant_ids: Sequence[int], card_id: int, answer: str, revision: int | None = None
) -> None:
    """Set one of these participants' cards to `answer`, or to "" to undo it.

    A repeat, or a request older than the card's revision, succeeds and changes nothing.
    """
    statement = RECORD.format(
        owners=", ".join(f"{id:d}" for id in participant_ids),
        # Puts a finish that arrives at the same moment clearly before or after this answer.
        lock="FOR SHARE OF task" if connection.features.has_select_for_update else "",
    )
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    values: dict[str, Any] = {"card": card_id, "answer": answer, "revision": revision, "now": now}
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        if cursor.rowcount:
            return
    stored, newest, changed_at, finished_at, status = Card.objects.values_list(
        "answer", "revision", "changed_at", "task__finished_at", "task__participant__study__status"
    ).get(id=card_id, task__participant_id__in=participant_ids)
    outdated = revision is not None and changed_at is not None and revision <= newest
    if stored == answer or outdated:
        return
    if finished_at or status == Status.CLOSED:
        cause = "This task is finished" if finished_at else "This study has ended"
        raise Conflict(f"{cause}, so its answers can no longer change.", "locked")
    # The card or its study changed between the two statements.
    record_answer(participant_ids, card_id, answer, revision)


def next_card(card_id: int) -> tuple[Card, bool] | None:
    """The card that this one's answer has brought into view, and whether it shows full details."""
    cards = Card.objects.raw(NEXT, [card_id])
    return next(((card, bool(vars(card)["full_details"])) for card in cards), None)
