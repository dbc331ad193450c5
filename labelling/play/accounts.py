"""Making participants' accounts, and finding them again."""

from django.db import IntegrityError
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Participant, Status, Study
from labelling.play.credentials import check_password, hash_password, new_password, new_username
from labelling.play.journey import mark
from labelling.play.recruiting import check_platform_id
from labelling.play.terms import terms_of, version_of
from labelling.studies.concluding import settle_if_full
from models_catalog.errors import InputError

MAX_BATCH = 5000
NOT_OPEN = {
    Status.DRAFT.value: "This study has not opened yet.",
    Status.PAUSED.value: "This study is paused. Please come back later.",
    Status.CLOSED.value: "This study has ended.",
}


def require_open(study: Study) -> None:
    if study.simulated:
        raise Conflict("This study holds simulated answers, so people cannot join it.", "not_open")
    if study.status != Status.OPEN:
        raise Conflict(NOT_OPEN[study.status], "not_open")
    if study.purged:
        raise Conflict(NOT_OPEN[Status.CLOSED], "not_open")


def require_room(study: Study) -> None:
    """For a newcomer. Those who are under way may finish in a study that is full."""
    settle_if_full(study)
    _require_not_full(study)


def _require_not_full(study: Study) -> None:
    require_open(study)
    if study.concluded_at:
        raise Conflict("This study is full. Thank you for your interest!", "full")


def consent(participant: Participant, version: str = "") -> None:
    """For an account that was handed out."""
    settle_if_full(participant.study)
    with participant.study.locked() as study:
        mark(participant, "consented_at", consent_text=_admit(study, version))


def join(study: Study, platform_id: str = "", version: str = "") -> tuple[Participant, str]:
    """Record consent, and return a new account with its password.

    Whether the platform id is known makes no difference, since it may be someone else's.
    """
    while True:
        participant, password = _new_account(study)
        if Participant.objects.filter(username=participant.username).exists():
            continue
        try:
            with study.locked() as current:
                participant.platform_id = check_platform_id(current, platform_id)
                participant.consent_text = _admit(current, version)
                participant.consented_at = timezone.now()
                participant.save()
        except IntegrityError:
            continue  # Someone else got this username at the same moment.
        return participant, password


def _admit(study: Study, version: str) -> str:
    """Fix the plan of a locked study, and return its terms if they are those that were shown."""
    _require_not_full(study)
    terms = terms_of(study)
    if version not in ("", version_of(terms)):
        raise Conflict("The consent text has changed. Please read it again.", "consent_changed")
    study.fix_plan()
    return terms


def replace_unseen_password(participant: Participant) -> str | None:
    """For when the reply to joining was lost. Someone who has gone on has seen theirs."""
    if participant.trained_at or participant.tasks.exists():
        return None
    password = new_password()
    account = Participant.objects.filter(id=participant.id, withdrawn_at=None)
    return password if account.update(password_hash=hash_password(password)) else None


def create_accounts(study: Study, count: int) -> str:
    """Make accounts to hand out, as CSV text. Each holder consents on first signing in."""
    if not 1 <= count <= MAX_BATCH:
        raise InputError(f"A batch holds between 1 and {MAX_BATCH:,} accounts, not {count:,}.")
    if study.simulated:
        raise InputError(f"{study} holds simulated answers, so people cannot join it.")
    # In any study, since a username must tell whose copies a withdrawal reaches.
    taken = set(Participant.objects.values_list("username", flat=True))
    batch: dict[str, tuple[Participant, str]] = {}
    while len(batch) < count:
        participant, password = _new_account(study)
        if participant.username not in taken:
            batch[participant.username] = participant, password
    Participant.objects.bulk_create(participant for participant, _ in batch.values())
    rows = (f"{username},{password}\n" for username, (_, password) in batch.items())
    return "username,password\n" + "".join(rows)


def authenticate(study: Study, username: str, password: str) -> Participant:
    participant = study.participants.filter(username=username.strip().lower()).first()
    if participant is None or not check_password(password, participant.password_hash):
        raise InputError("That username and password do not match an account in this study.")
    return participant


def _new_account(study: Study) -> tuple[Participant, str]:
    password = new_password()
    account = Participant(
        study=study, username=new_username(), password_hash=hash_password(password)
    )
    return account, password
