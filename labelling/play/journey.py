"""Where a participant stands between consent and the completion page."""

from typing import Any

from django.utils import timezone

from labelling.models import Participant
from labelling.play.shelves import shelves_of
from labelling.studies.concluding import settle_if_full
from labelling.studies.standing import PROGRESS, Standing, standing


def standing_of(participant: Participant) -> Standing:
    progress = Participant.objects.filter(id=participant.id).aggregate(**PROGRESS)
    return standing(participant, progress, len(shelves_of(participant.study).playable))


def complete(participant: Participant, survey: list[dict[str, Any]]) -> None:
    mark(participant, "completed_at", survey=survey)
    settle_if_full(participant.study)


def mark(participant: Participant, moment: str, **values: object) -> None:
    """Record the first time that `consented_at`, `trained_at` or `completed_at` is reached."""
    unmarked = Participant.objects.filter(id=participant.id, withdrawn_at=None, **{moment: None})
    unmarked.update(**{moment: timezone.now()}, **values)
