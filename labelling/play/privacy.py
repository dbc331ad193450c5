"""A participant's rights over their data."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Change, Label, Offer, Participant, Study
from labelling.play.terms import deleted_and_kept, other_hosts
from labelling.studies.assistant import assisted_by, forget_answers
from labelling.studies.concluding import amend, settle
from models_catalog.models import Movie, is_own_catalogue

TITLE = {"movie_title": F("movie__title")}


def personal_data(participant: Participant) -> dict[str, Any]:
    """What a participant gave us. Nothing in it tells how their cards were chosen."""
    answers = Label.objects.filter(task__participant=participant).exclude(answer="")
    tasks = participant.tasks.order_by("id")
    passed = Offer.objects.filter(participant=participant).values_list("passed", flat=True)
    data: dict[str, Any] = {
        "about": [
            f"If you withdraw, we delete {deleted_and_kept(bool(participant.platform_id))}",
            "We also hold a hash of your password, the cards that you were dealt, and any note "
            "by the researchers on whether your answers count. A withdrawal deletes these too.",
            other_hosts(),
        ],
        "study": participant.study.slug,
        "username": participant.username,
        "platform_id": participant.platform_id or None,
        "consent_text": participant.consent_text or None,
        "consented_at": participant.consented_at,
        "practised_at": participant.trained_at,
        "completed_at": participant.completed_at,
        "tasks": list(tasks.values("movie_id", "via", "started_at", "locked_at", **TITLE)),
        "answers": list(
            answers.order_by("task_id", "position").values(
                "candidate_id",
                "answer",
                candidate_title=F("candidate__title"),
                movie_id=F("task__movie_id"),
                movie_title=F("task__movie__title"),
                answered_at=F("changed_at"),
            )
        ),
        "passed_movie_ids": passed.first() or [],
        "survey": participant.survey,
        "ratings": list(participant.ratings.values("movie_id", "stars", "rated_at", **TITLE)),
        "watchlist": list(participant.watchlist.values("movie_id", "added_at", **TITLE)),
    }
    return _in_owners_ids(data) if is_own_catalogue() else data


def _in_owners_ids(data: dict[str, Any]) -> dict[str, Any]:
    rows, passed = [*data["tasks"], *data["answers"]], data["passed_movie_ids"]
    cells = [(row, side) for row in rows for side in ("movie_id", "candidate_id") if side in row]
    movies = Movie.objects.only("key").in_bulk({*passed, *(row[side] for row, side in cells)})
    for row, side in cells:
        row[side] = movies[row[side]].key
    del data["ratings"], data["watchlist"]
    return data | {"passed_movie_ids": [movies[id].key for id in passed]}


@contextmanager
def unless_withdrawn(participant: Participant) -> Iterator[None]:
    """A transaction that holds their row, so a withdrawal or a second tab comes before or after."""
    with transaction.atomic():
        if not Participant.objects.select_for_update().filter(id=participant.id, withdrawn_at=None):
            raise Conflict("You have withdrawn from this study.", "withdrawn")
        yield


def withdraw(participant: Participant) -> None:
    """Delete everything they gave, with its copies in other studies."""
    people = Participant.objects.copies_of(participant) | Participant.objects.filter(
        id=participant.id
    )
    studies = Study.objects.filter(id__in=people.values("study")).order_by("id")
    for study in [*studies.all(), *assisted_by(studies)]:
        settle(study)
    with transaction.atomic():
        for study in studies.select_for_update(no_key=True):
            leaving = list(people.filter(study=study, withdrawn_at=None))
            for person in leaving:
                forget_answers(person)
                _erase(person)
            amend(study, Change.WITHDREW, len(leaving))


def _erase(participant: Participant) -> None:
    """The row stays, so that they can be counted and paid."""
    Participant.objects.filter(id=participant.id).update(
        withdrawn_at=timezone.now(),
        tasks_before_withdrawal=participant.tasks.filter(finished=True).count(),
        password_hash="",
        survey=[],
        exclusion_reason="",
        admitted=False,
        trained_at=None,
    )
    for given in (participant.tasks, participant.ratings, participant.watchlist):
        given.all().delete()
    participant.mark_revisions.all().delete()
    Offer.objects.filter(participant=participant).delete()
