"""Arriving from, and returning to, a recruiting platform such as Prolific or SONA."""

import re
from urllib.parse import quote

from labelling.models import Participant, Study
from labelling.models.platforms import ID_SLOT, is_address
from models_catalog.errors import InputError

PLATFORM_ID = re.compile(r"[\w.@+-]{1,100}", re.ASCII)
PLACEHOLDER = re.compile(r"[{}%$<>\[\]]|^(PROLIFIC_PID|SURVEY_CODE|X+)$", re.IGNORECASE)


def check_platform_id(study: Study, platform_id: str) -> str:
    """Return the id to store: none for a study that does not recruit through a platform."""
    if not study.id_parameter:
        return ""
    platform_id = platform_id.strip()
    if not platform_id:
        problem = f"This link lacks your participant id ({study.id_parameter})."
    elif PLACEHOLDER.search(platform_id):
        problem = "This link holds an unfilled placeholder where your participant id should be."
    elif not PLATFORM_ID.fullmatch(platform_id):
        problem = "The participant id in this link is not valid."
    else:
        return platform_id
    raise InputError(
        f"{problem} Open the study from the site that recruited you, which fills the id in."
    )


def is_someone_else(participant: Participant, platform_id: str) -> bool:
    """Whether a link with this id brings the next person to a shared computer."""
    given = platform_id.strip().lower() if participant.study.id_parameter else ""
    return given not in ("", participant.person)


def completion_url(participant: Participant) -> str | None:
    """Where to send someone who has finished; None if the study gives a code or nothing."""
    template = participant.study.completion
    if not is_address(template):
        return None
    return ID_SLOT.sub(quote(participant.platform_id, safe=""), template)
