"""Making participants' accounts, and finding them again."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Participant, Status, Study
from labelling.play.credentials import check_password, hash_password, new_password, new_username
from labelling.play.journey import mark
from labelling.play.recruiting import check_platform_id
from labelling.studies.concluding import settle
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
    require_open(study)
    settle(study)
    if study.concluded_at:
        raise Conflict("This study is full. Thank you for your interest!", "full")


def consent(participant: Participant) -> None:
    """For an account that was handed out."""
    require_room(participant.study)
    with transaction.atomic():
        participant.study.fix_plan()
        mark(participant, "consented_at")


def join(study: Study, platform_id: str = "") -> tuple[Participant, str | None]:
    """Record consent and return the participant, with a password only if the account is new."""
    platform_id = check_platform_id(study, platform_id)
    while True:
        if platform_id and (known := study.participants.filter(platform_id=platform_id).first()):
            if known.withdrawn_at:
                raise Conflict("You withdrew from this study, so you cannot rejoin.", "withdrawn")
            return known, None
        require_room(study)
        participant, password = _new_account(study)
        if Participant.objects.filter(username=participant.username).exists():
            continue
        participant.platform_id, participant.consented_at = platform_id, timezone.now()
        try:
            with transaction.atomic():
                study.fix_plan()
                participant.save()
        except IntegrityError:
            continue  # A double click brought the same platform id.
        return participant, password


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
