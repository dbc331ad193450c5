"""Who took part and how far they got. The only place where platform ids are read out."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q

from labelling.models import Origin, Participant, Study
from labelling.spreadsheet import spreadsheet_csv


class Payment(NamedTuple):
    platform_id: str
    username: str
    status: str
    tasks: int
    joined_at: datetime | None
    completed_at: datetime | None
    exclusion_reason: str


def payments(study: Study) -> Iterator[Payment]:
    people = study.participants.filter(origin=Origin.ACCOUNT).exclude(consented_at=None)
    for p in people.annotate(done=Count("tasks", filter=Q(tasks__finished=True))).order_by("id"):
        times = p.consented_at, p.completed_at
        tasks = p.done + p.tasks_before_withdrawal
        yield Payment(p.platform_id, p.username, _status(p), tasks, *times, p.exclusion_reason)


def payments_csv(study: Study) -> bytes:
    return spreadsheet_csv([Payment._fields, *(map(_cell, row) for row in payments(study))])


def _status(participant: Participant) -> str:
    if participant.completed_at:
        return "completed"
    return "withdrew" if participant.withdrawn_at else "unfinished"


def _cell(value: object) -> object:
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
