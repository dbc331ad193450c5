"""The answers that count, tallied by task and by pair. Every figure in the report starts here."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from labelling.analysis.stats.counts import BLANK, Array, Pairs, tally_by_model, tally_pairs
from labelling.labels.loading import Ledger, Tasks
from labelling.models import Origin, Study


class Person(NamedTuple):
    id: int
    username: str
    origin: str
    exclusion_reason: str
    withdrawn_at: datetime | None
    completed_at: datetime | None


@dataclass(frozen=True)
class PlayedTasks(Tasks):
    """Tasks with at least one answer."""

    answers: Array
    imported: Array
    finished: Array  # whether a deck was dealt, and every card of it answered
    last_answer: Array  # milliseconds since 1970, or 0 when unknown
    counts: Array  # (tasks, models, 3)


@dataclass(frozen=True)
class Scored:
    people: dict[int, Person]
    tasks: PlayedTasks
    pairs: Pairs
    excluded_answers: int


def load_people(study: Study) -> dict[int, Person]:
    rows = study.participants.order_by("id").values_list(*Person._fields)
    return {row[0]: Person(*row) for row in rows}


def score(study: Study, ledger: Ledger) -> Scored:
    """Leave out attention cards, and participants who withdrew or are excluded."""
    people, tasks, cards = load_people(study), ledger.tasks, ledger.cards
    present = [person for person in people.values() if not person.withdrawn_at]
    counted = np.isin(tasks.participant, [p.id for p in present if not p.exclusion_reason])
    excluded = np.isin(tasks.participant, [p.id for p in present if p.exclusion_reason])
    imported = np.isin(tasks.participant, [p.id for p in present if p.origin == Origin.IMPORTED])

    judges_pair = cards.instructed == BLANK
    answered = judges_pair & (cards.answer != BLANK)
    waiting = np.bincount(cards.task[judges_pair & ~answered], minlength=len(tasks))
    labels = cards.take(answered & counted[cards.task])
    last_answer = np.zeros(len(tasks), np.int64)
    np.maximum.at(last_answer, labels.task, labels.time)
    played = PlayedTasks(
        **vars(tasks),
        answers=np.bincount(labels.task, minlength=len(tasks)),
        imported=imported,
        finished=(waiting == 0) & ~imported,
        last_answer=last_answer,
        counts=tally_by_model(labels.task, labels.answer, labels.ranks, len(tasks)),
    )
    # One order however the ledger grew, so that sums agree to the last digit.
    order = tasks.id.argsort(kind="stable")
    return Scored(
        people=people,
        tasks=played.take(order[played.answers[order] > 0]),
        pairs=tally_pairs(tasks.movie[labels.task], labels.candidate, labels.ranks, labels.answer),
        excluded_answers=int((answered & excluded[cards.task]).sum()),
    )
