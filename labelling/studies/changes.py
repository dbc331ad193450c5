"""Changing a study's status and settings, and whom it counts."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from labelling.errors import Conflict
from labelling.models import Origin, Participant, Status, Study
from labelling.studies.creating import pin_builds
from models_catalog.models import Build

# Nothing follows CLOSED: reopening after a look at the final verdict would make it a chosen one.
NEXT_STATUSES: dict[str, list[str]] = {
    Status.DRAFT: [Status.OPEN],
    Status.OPEN: [Status.PAUSED, Status.CLOSED],
    Status.PAUSED: [Status.OPEN, Status.CLOSED],
    Status.CLOSED: [],
}
FINAL = "This study is closed and its verdict is final. Start a new study to collect more."


@transaction.atomic
def set_status(study: Study, status: str) -> None:
    """Safe to repeat."""
    row = Study.objects.select_for_update().filter(id=study.id)
    current = row.get().status
    if status != current:
        if current == Status.CLOSED:
            raise Conflict(FINAL, "closed")
        if status not in NEXT_STATUSES[current]:
            allowed = " or ".join(NEXT_STATUSES[current])
            raise Conflict(f"This study is {current}, so it can only become {allowed}.", "status")
        if status == Status.OPEN and study.purged:
            raise Conflict("This study's TMDb lists were purged, so it cannot open.", "purged")
        row.update(status=status)
    study.status = status


def is_frozen(study: Study) -> bool:
    """Whether anyone has joined. Accounts that were handed out but never used do not count."""
    return study.participants.exclude(origin=Origin.ACCOUNT, consented_at=None).exists()


@transaction.atomic
def change_study(study: Study, builds: Sequence[Build], **settings: Any) -> None:
    row = Study.objects.select_for_update().filter(id=study.id)
    stored = row.get()
    movies = settings.get("fixed_movies", stored.fixed_movies)
    if set(builds) != set(stored.builds) or movies != stored.fixed_movies:
        if is_frozen(stored):
            raise Conflict("Someone has joined, so the models and movies are fixed.", "frozen")
        stored.fixed_movies = movies
        pin_builds(stored, builds)
    reworded = (
        settings.get("consent_text", stored.consent_text).split() != stored.consent_text.split()
    )
    if reworded and is_frozen(stored):
        raise Conflict("Someone has agreed to the consent text, so it is fixed.", "frozen")
    row.update(**settings)


@transaction.atomic
def delete_study(study: Study) -> None:
    if is_frozen(Study.objects.select_for_update().get(id=study.id)):
        raise Conflict("Someone has joined this study, so it can only be closed.", "frozen")
    study.delete()


def set_exclusion(participant: Participant, reason: str) -> None:
    """Keep a participant out of the scores for `reason`, or count them again if it is empty."""
    row = Participant.objects.filter(id=participant.id, withdrawn_at=None)
    if not row.update(exclusion_reason=reason):
        raise Conflict(f"{participant} has withdrawn, and counts nowhere.", "withdrawn")
