"""Which participants a browser is signed in as: at most one in each study."""

from datetime import datetime

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from labelling.models import Participant, Study

KEY = "participants"


def sign_in(request: HttpRequest, participant: Participant, *, verified: bool) -> None:
    """An unverified session knew only a platform id, which other people may know too.

    It may play on. It learns neither the username, under which answers are published, nor any
    earlier answer.
    """
    request.session.cycle_key()
    entry = {
        "id": participant.id,
        "unverified_since": None if verified else timezone.now().isoformat(),
    }
    request.session[KEY] = {**request.session.get(KEY, {}), str(participant.study_id): entry}


def sign_out(request: HttpRequest, study: Study) -> None:
    entries = request.session.get(KEY, {})
    request.session[KEY] = {key: entry for key, entry in entries.items() if key != str(study.id)}


def participant_ids(request: HttpRequest) -> list[int]:
    return [entry["id"] for entry in request.session.get(KEY, {}).values()]


def current_participant(request: HttpRequest, study: Study) -> Participant | None:
    entry = request.session.get(KEY, {}).get(str(study.id))
    return study.participants.filter(id=entry["id"], withdrawn_at=None).first() if entry else None


def is_verified(request: HttpRequest, participant: Participant) -> bool:
    return request.session[KEY][str(participant.study_id)]["unverified_since"] is None


def visible_username(request: HttpRequest, participant: Participant) -> str | None:
    return participant.username if is_verified(request, participant) else None


def sealed_answers(request: HttpRequest) -> Q | None:
    """The answers that this session may neither see nor change, if there can be any."""
    sealed = Q()
    for entry in request.session.get(KEY, {}).values():
        if since := entry["unverified_since"]:
            earlier = Q(changed_at__lt=datetime.fromisoformat(since))
            sealed |= Q(task__participant_id=entry["id"]) & earlier
    return sealed & ~Q(answer="") if sealed else None
