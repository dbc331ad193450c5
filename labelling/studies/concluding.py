"""Storing a study's conclusion, once, and noting what changes afterwards.

Whatever could show or change the figures calls `settle` first. So nobody can see a conclusion
coming and then steer it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from labelling.analysis.plan import GROWTH
from labelling.analysis.scored import Scored
from labelling.labels.loading import load_labels
from labelling.models import Conclusion, Status, Study, Task


def settle(study: Study) -> None:
    """Conclude the study if it is closed, has reached its planned size or knows its answer."""
    if not study.concluded_at and _due(study):
        with study.locked() as current:
            conclude_if_due(current)
        study.concluded_at = current.concluded_at


def settle_if_full(study: Study) -> None:
    """Cheap enough for every participant's arrival and departure."""
    if not study.concluded_at and _may_be_full(study):
        settle(study)


def settle_if_grown(study: Study) -> None:
    """After a task. A study that stops by itself looks less often as it grows."""
    if study.stops_by_itself and not study.concluded_at:
        tasks = Task.objects.filter(participant__study=study, locked_at__isnull=False).count()
        if tasks % max(int(tasks * GROWTH), 1) == 0:
            settle(study)


def conclude_if_due(study: Study) -> None:
    """For a locked study. No answer is recorded meanwhile, and every later one is marked late."""
    if study.concluded_at or not (due := _due(study)):
        return
    from labelling.analysis.report.deciding import decide

    scored, done, reason = due
    study.concluded_at = timezone.now()
    study.save(update_fields=["concluded_at"])
    figures = {
        **decide(scored, study.plan, done, final=True),
        "at": study.concluded_at.isoformat(timespec="seconds"),
        "reason": reason,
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


def _due(study: Study) -> tuple[Scored, int, str] | None:
    """The labels to conclude on, the places that they fill, and the reason."""
    closed = study.status == Status.CLOSED
    if not (closed or study.stops_by_itself or _may_be_full(study)):
        return None
    scored = Scored.counted(load_labels(study))
    done = scored.deciding.done(study.plan, study.gone_before)
    if _is_full(study, done):
        return scored, done, "size"
    if study.stops_by_itself and _look(study, scored, done):
        return scored, done, "answered"
    return (scored, done, "closed") if closed else None


def _look(study: Study, scored: Scored, done: int) -> bool:
    """Steer the next decks, and say whether the answer is known."""
    # SciPy is loaded only by a process that has to decide.
    from labelling.analysis.report.deciding import rule_on

    _, ruling = rule_on(scored, study.plan, done)
    if (focus := ruling.question.contenders(ruling.scores)) != study.contenders:
        study.focus = focus
        Study.objects.filter(id=study.id).update(focus=focus)
    return bool(ruling.known)


def _may_be_full(study: Study) -> bool:
    return bool(study.target_participants) and _is_full(study, study.participants.joined().count())


def _is_full(study: Study, places: int) -> bool:
    return study.target_participants is not None and places >= study.target_participants
