"""Recording an answer: the hottest path in the product.

It is plain SQL because composing these queries takes the ORM far longer than running them, and
because one statement holds SQLite's write lock without waiting for the interpreter.
"""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Card, Label, Status

CARDS_SHOWN = 8

RECORD = """
    INSERT INTO labelling_label AS label (
        task_id, position, candidate_id, ranks, chance, instructed_answer,
        answer, revision, changed_at, late
    )
    SELECT card.task_id, card.position, card.candidate_id, card.ranks, card.chance,
        card.instructed_answer, %(answer)s, COALESCE(CAST(%(revision)s AS BIGINT), 0), %(now)s,
        study.concluded_at IS NOT NULL
    FROM labelling_card card
    JOIN labelling_task task ON task.id = card.task_id
    JOIN labelling_participant participant ON participant.id = task.participant_id
    JOIN labelling_study study ON study.id = participant.study_id
    WHERE card.id = %(card)s AND participant.id IN ({owners})
        AND task.locked_at IS NULL AND study.status <> 'closed'
    {lock}
    ON CONFLICT (task_id, candidate_id, COALESCE(batch_id, 0)) DO UPDATE
    SET answer = excluded.answer, changed_at = excluded.changed_at, late = excluded.late,
        revision = COALESCE(%(revision)s, label.revision)
    WHERE COALESCE(label.revision < %(revision)s, label.answer <> excluded.answer) {if_seen}
"""
NEXT = f"""
    SELECT card.*, task.full_details, '' AS answer, COALESCE(label.revision, 0) AS revision
    FROM labelling_card card
    JOIN labelling_task task ON task.id = card.task_id
    LEFT JOIN labelling_label label
        ON label.task_id = card.task_id AND label.candidate_id = card.candidate_id
    WHERE card.task_id = (SELECT task_id FROM labelling_card WHERE id = %s)
        AND COALESCE(label.answer, '') = ''
    ORDER BY card.position LIMIT 1 OFFSET {CARDS_SHOWN - 1}
"""


def answered_cards() -> QuerySet[Any]:
    """Cards, each with its label's `answer`, `revision` and `changed_at`."""
    label = Label.objects.filter(task=OuterRef("task"), candidate=OuterRef("candidate"))
    return Card.objects.annotate(
        answer=Coalesce(label.values("answer"), Value("")),
        revision=Coalesce(label.values("revision"), 0),
        changed_at=label.values("changed_at"),
    )


def record_answer(
    participant_ids: Sequence[int],
    card_id: int,
    answer: str,
    revision: int | None = None,
    seen: Sequence[int] | None = None,
) -> None:
    """Set one of these participants' cards to `answer`, or to "" to undo it.

    A repeat, or a request older than the card's revision, succeeds and changes nothing. Given the
    revisions that the sender has `seen`, it does not replace an answer that they know nothing of.
    """
    known = ", ".join(f"{number:d}" for number in seen or [])
    statement = RECORD.format(
        owners=", ".join(f"{id:d}" for id in participant_ids),
        if_seen=f"AND (label.answer = '' OR label.revision IN ({known}))" if seen else "",
        # Puts a finish or a conclusion at the same moment clearly before or after this answer.
        lock="FOR SHARE OF study, task" if connection.features.has_select_for_update else "",
    )
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    values: dict[str, Any] = {"card": card_id, "answer": answer, "revision": revision, "now": now}
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        if cursor.rowcount:
            return
    stored, newest, changed_at, locked_at, status = (
        answered_cards()
        .values_list(
            "answer",
            "revision",
            "changed_at",
            "task__locked_at",
            "task__participant__study__status",
        )
        .get(id=card_id, task__participant_id__in=participant_ids)
    )
    if seen and stored not in ("", answer) and newest not in seen:
        raise Conflict("You had already answered in another browser.", "answered_elsewhere")
    outdated = revision is not None and changed_at is not None and revision <= newest
    if stored == answer or outdated:
        return
    if locked_at or status == Status.CLOSED:
        cause = "This study has ended" if status == Status.CLOSED else "This task is finished"
        raise Conflict(f"{cause}, so its answers can no longer change.", "locked")
    # The card or its study changed between the two statements.
    record_answer(participant_ids, card_id, answer, revision, seen)


def next_card(card_id: int) -> tuple[Card, bool] | None:
    """The card that this one's answer has brought into view, and whether it shows full details."""
    cards = Card.objects.raw(NEXT, [card_id])
    return next(((card, bool(vars(card)["full_details"])) for card in cards), None)
