"""The experimenter's word on whose answers count."""

from collections.abc import Collection

from django.db.models import QuerySet

from labelling.errors import Conflict
from labelling.models import Change, Participant, Study
from labelling.studies.concluding import amend, settled
from models_catalog.errors import InputError

MAX_AT_ONCE = 20_000


def exclude(study: Study, ids: Collection[int], reason: str) -> None:
    if not reason:
        raise InputError("An exclusion needs a reason.")
    with settled(study) as study:
        people = _chosen(study, ids)
        amend(study, Change.EXCLUDED, people.filter(exclusion_reason="").count())
        people.update(exclusion_reason=reason)


def admit(study: Study, ids: Collection[int], *, despite_screening: bool) -> None:
    """Undo any exclusion, and say whether tasks that the screening sets aside count too."""
    wanted = {"exclusion_reason": "", **({"admitted": True} if despite_screening else {})}
    with settled(study) as study:
        amend(study, Change.ADMITTED, _chosen(study, ids).exclude(**wanted).update(**wanted))


def _chosen(study: Study, ids: Collection[int]) -> QuerySet[Participant]:
    if not 1 <= len(ids) <= MAX_AT_ONCE:
        raise InputError(f"Choose between 1 and {MAX_AT_ONCE:,} participants.")
    people = study.participants.present().filter(id__in=ids)
    for id in sorted(set(ids) - set(people.values_list("id", flat=True))):
        if gone := study.participants.filter(id=id, withdrawn_at__isnull=False).first():
            raise Conflict(f"{gone} has withdrawn, and counts nowhere.", "withdrawn")
        raise InputError(f"This study has no participant {id}.")
    return people
