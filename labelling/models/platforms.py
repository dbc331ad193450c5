"""The sites through which a study recruits, and what each needs to credit a participant."""

import re

from django.db import models


class Platform(models.TextChoices):
    PROLIFIC = "prolific", "Prolific"
    SONA = "sona", "SONA"
    OTHER = "other", "Another site"


ID_PARAMETERS: dict[str, str] = {Platform.PROLIFIC: "PROLIFIC_PID", Platform.SONA: "survey_code"}
# What each replaces with a participant's id in the study's link.
PLACEHOLDERS: dict[str, str] = {
    Platform.PROLIFIC: "{{%PROLIFIC_PID%}}",
    Platform.SONA: "%SURVEY_CODE%",
}
# SONA hands researchers a URL that ends in survey_code=XXXX.
ID_SLOT = re.compile(r"\{id\}|%SURVEY_CODE%|(?<==)XXXX\b")
SONA_ADDRESS = re.compile(r"\.sona-systems\.|[?&]survey_code=", re.IGNORECASE)


def platform_using(id_parameter: str) -> str:
    """For a study that names only its parameter."""
    usual = {parameter: platform for platform, parameter in ID_PARAMETERS.items()}
    return usual.get(id_parameter, Platform.OTHER)


def is_address(completion: str) -> bool:
    return completion.lower().startswith(("https://", "http://"))


def completion_problem(platform: str, completion: str) -> str | None:
    """Why nobody would be credited through this URL or code."""
    has_slot = ID_SLOT.search(completion)
    for_sona = SONA_ADDRESS.search(completion) or (platform == Platform.SONA and "/" in completion)
    if for_sona and not (has_slot and is_address(completion)):
        return (
            "SONA could credit nobody through this address. Paste its client-side completion "
            "URL, from https:// to survey_code=XXXX."
        )
    if has_slot and is_address(completion) and not platform:
        return "This address needs each participant's id, so choose the platform that sends it."
    return None
