"""Storing a study's conclusion, once, and noting what changes afterwards.

Whatever could show or change the figures calls `settle` first. So the moment of the conclusion
never depends on what anyone has seen.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from labelling.analysis.scored import Scored
from labelling.labels.loading import load_labels
from labelling.models import Conclusion, Status, Study


def settle(study: Study) -> None:
    """Conclude the study if it is closed or has reached its planned size."""
    if not study.concluded_at and _due(study):
        with study.locked() as current:
            conclude_if_due(current)
        study.concluded_at = current.concluded_at


def conclude_if_due(study: Study) -> None:
    """For a locked study. No answer is recorded meanwhile, and every later one is marked late."""
    if study.concluded_at or not (due := _due(study)):
        return
    # SciPy loads only for this one request.
    from labelling.analysis.report.deciding import decide

    scored, done = due
    study.concluded_at = timezone.now()
    study.save(update_fields=["concluded_at"])
    figures = {
        **decide(scored, study.plan, done, final=True),
        "at": study.concluded_at.isoformat(timespec="seconds"),
        "reason": "size" if _is_full(study, done) else "closed",
    }
    Conclusion.objects.create(study=study, figures=figures)


@contextmanager
def settled(study: Study) -> Iterator[Study]:
    """The study, locked, with any conclusion stored before the block changes it."""
    settle(study)
    with study.locked() as current:
        yield current


def amend(study: Study, kind: str, participants: int) -> None:
    """Note, in a locked study, that these many were excluded, were admitted or withdrew."""
    if study.concluded_at and participants:
        study.amendments.create(kind=kind, participants=participants)


def _due(study: Study) -> tuple[Scored, int] | None:
    """The labels to conclude on, and the places that they fill."""
    closed = study.status == Status.CLOSED
    if not closed and not (
        study.target_participants and _is_full(study, study.participants.joined().count())
    ):
        return None
    scored = Scored.counted(load_labels(study))
    done = scored.deciding.done(study.plan, study.gone_before)
    return (scored, done) if closed or _is_full(study, done) else None


def _is_full(study: Study, places: int) -> bool:
    return study.target_participants is not None and places >= study.target_participants
