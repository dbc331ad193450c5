"""Which participants a browser is signed in as: at most one in each study."""

from django.http import HttpRequest

from labelling.models import Participant, Study

KEY = "participants"


def sign_in(request: HttpRequest, participant: Participant, *, verified: bool) -> None:
    """An unverified session knew only a platform id: it may play on, but sees no past answers."""
    request.session.cycle_key()
    entry = {"id": participant.id, "verified": verified}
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
    return bool(request.session[KEY][str(participant.study_id)]["verified"])
