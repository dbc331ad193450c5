"""Who took part and how far they got. The only place where platform ids are read out."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from labelling.analysis.report.quality import participant_quality
from labelling.labels.loading import load_labels
from labelling.labels.snapshot import read_snapshot
from labelling.models import Origin, Participant, Study
from labelling.spreadsheet import spreadsheet_csv
from labelling.studies.standing import PROGRESS, Standing, standing

STATUSES = {
    "completed": "Completed",
    "unfinished": "Unfinished",
    "stopped_short": "Stopped short",
    "cut_off": "Cut off",
    "withdrew": "Withdrew",
}


class Payment(NamedTuple):
    """One person, by the account in which they got furthest."""

    platform_id: str
    username: str
    status: str
    tasks: int
    joined_at: datetime | None
    completed_at: datetime | None
    exclusion_reason: str
    work_done: bool
    tasks_set_aside: int
    # The usernames of any further accounts with this platform id.
    other_accounts: tuple[str, ...] = ()

    @property
    def in_doubt(self) -> bool:
        return bool(self.tasks_set_aside or self.exclusion_reason)

    @property
    def status_label(self) -> str:
        return STATUSES[self.status]


def payments(study: Study) -> list[Payment]:
    playable = 0 if study.purged else len(study.pools.playable)
    accounts = study.participants.filter(origin=Origin.ACCOUNT).exclude(consented_at=None)
    people = defaultdict(list)
    with read_snapshot():
        quality = participant_quality(load_labels(study))
        set_aside = {row["id"]: row["tasks_set_aside"] for row in quality}
        for account in accounts.defer("consent_text").annotate(**PROGRESS).order_by("id"):
            reached = standing(account, vars(account), playable)
            people[account.person].append(_payment(account, reached, set_aside.get(account.id, 0)))
    return list(map(_furthest, people.values()))


def payments_csv(study: Study) -> bytes:
    return spreadsheet_csv([Payment._fields, *(map(_cell, row) for row in payments(study))])


def payable(rows: Iterable[Payment], *, despite_doubt: bool) -> list[Payment]:
    """Those who did the work asked. A platform's approval is final, so doubts wait for a look."""
    earned = (row for row in rows if row.work_done and row.platform_id)
    return [row for row in earned if despite_doubt or not row.in_doubt]


def approval_list(rows: Iterable[Payment]) -> str:
    """To paste into Prolific's bulk approval. Its ids are in lower case."""
    return "".join(f"{row.platform_id.lower()}\n" for row in rows)


def bonus_list(rows: Iterable[Payment], amount: Decimal, *, per_task: bool) -> str:
    """To paste into Prolific's bulk bonus payment."""
    return "".join(
        f"{row.platform_id.lower()},{amount * (row.tasks if per_task else 1):.2f}\n" for row in rows
    )


def _payment(account: Participant, reached: Standing, tasks_set_aside: int) -> Payment:
    return Payment(
        platform_id=account.platform_id,
        username=account.username,
        status=_status(account, reached),
        tasks=reached.tasks_done,
        joined_at=account.consented_at,
        completed_at=account.completed_at if reached.work_done else None,
        exclusion_reason=account.exclusion_reason,
        work_done=reached.work_done,
        tasks_set_aside=tasks_set_aside,
    )


def _status(account: Participant, reached: Standing) -> str:
    if account.completed_at and reached.work_done:
        return "completed"
    if account.withdrawn_at:
        return "withdrew"
    if reached.work_done or not reached.over:
        return "unfinished"
    return "stopped_short" if reached.out_of_movies else "cut_off"


def _furthest(accounts: list[Payment]) -> Payment:
    """Among equals the earliest, so that a later account cannot spoil work that was done."""

    def reach(row: Payment) -> tuple[bool, bool, bool, int]:
        sound = row.work_done and not row.tasks_set_aside
        return row.work_done, sound, row.status == "completed", row.tasks

    best = max(accounts, key=reach)
    return best._replace(other_accounts=tuple(row.username for row in accounts if row is not best))


def _cell(value: object) -> object:
    match value:
        case datetime():
            return value.isoformat(timespec="seconds")
        case bool():
            return str(value).lower()
        case tuple():
            return " ".join(value)
    return value
