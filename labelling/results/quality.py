"""Each participant's quality measures, for the experimenter who decides on exclusions."""

from typing import TypedDict

import numpy as np

from labelling.analysis.scored import load_people
from labelling.analysis.stats import quality
from labelling.analysis.stats.counts import BLANK, SKIP, number_pairs, ratio, tally
from labelling.labels.loading import fresh_ledger
from labelling.models import Study


class Quality(TypedDict):
    id: int
    username: str
    origin: str
    exclusion_reason: str
    tasks: int
    answers: int
    seconds_per_answer: float | None  # the median
    skip_rate: float | None
    longest_run: int
    agreement: float | None  # with the participants who are not excluded
    compared: int  # the pairs that `agreement` rests on
    attention_passed: int
    attention_failed: int


def participant_quality(study: Study) -> list[Quality]:
    """One row for everyone who has not withdrawn, excluded or not, in order of joining."""
    ledger = fresh_ledger(study)
    people = [person for person in load_people(study).values() if not person.withdrawn_at]
    ids, size = np.array([person.id for person in people], np.int64), len(people)
    tasks, cards = ledger.tasks, ledger.cards
    cards = cards.take((cards.answer != BLANK) & np.isin(tasks.participant, ids)[cards.task])
    owner = ids.searchsorted(tasks.participant)

    checks = cards.take(cards.instructed != BLANK)
    attention = tally(owner[checks.task], checks.answer != checks.instructed, size)
    cards = cards.take(cards.instructed == BLANK)
    cards = cards.take(np.lexsort((cards.position, cards.task, cards.time, owner[cards.task])))
    who = owner[cards.task]
    counts = tally(who, cards.answer, size)
    played = np.bincount(owner[np.unique(cards.task)], minlength=size)
    seconds = np.where(cards.time, cards.time / 1000, np.nan)
    pace = quality.median_pace(who, cards.task, seconds, size)
    runs = quality.longest_run(who, cards.answer, size)
    trusted = np.array([not person.exclusion_reason for person in people], bool)[who]
    _, pair = number_pairs(tasks.movie[cards.task], cards.candidate)
    agreement, compared = quality.agreement_with_others(who, pair, cards.answer, trusted, size)
    return [
        {
            "id": person.id,
            "username": person.username,
            "origin": person.origin,
            "exclusion_reason": person.exclusion_reason,
            "tasks": int(played[row]),
            "answers": int(counts[row].sum()),
            "seconds_per_answer": None if np.isnan(pace[row]) else round(float(pace[row]), 3),
            "skip_rate": ratio(counts[row, SKIP], counts[row].sum()),
            "longest_run": int(runs[row]),
            "agreement": float(agreement[row]) if compared[row] else None,
            "compared": int(compared[row]),
            "attention_passed": int(attention[row, 0]),
            "attention_failed": int(attention[row, 1]),
        }
        for row, person in enumerate(people)
    ]
