"""Which participants a browser is signed in as: at most one in each study."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from labelling.models import Participant, Study

KEY = "participants"


def sign_in(request: HttpRequest, participant: Participant) -> None:
    request.session.cycle_key()
    request.session[KEY] = {**_entries(request), str(participant.study_id): {"id": participant.id}}


def sign_out(request: HttpRequest, study: Study) -> None:
    entries = _entries(request)
    request.session[KEY] = {key: entry for key, entry in entries.items() if key != str(study.id)}


def participant_ids(request: HttpRequest) -> list[int]:
    return [entry["id"] for entry in _entries(request).values()]


def current_participant(request: HttpRequest, study: Study) -> Participant | None:
    return _account(request, study).filter(withdrawn_at=None).first()


def withdrawn_participant(request: HttpRequest, study: Study) -> Participant | None:
    """Whom this browser was signed in as, if they have withdrawn here or elsewhere."""
    return _account(request, study).exclude(withdrawn_at=None).first()


def _account(request: HttpRequest, study: Study) -> QuerySet[Participant]:
    entry = _entries(request).get(str(study.id))
    return study.participants.filter(id=entry["id"]) if entry else study.participants.none()


def _entries(request: HttpRequest) -> dict[str, Any]:
    # The first release also let in, and marked, those who knew only a platform id.
    entries = request.session.get(KEY, {})
    return {key: entry for key, entry in entries.items() if not entry.get("unverified_since")}
