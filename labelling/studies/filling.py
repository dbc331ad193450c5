"""Stores one simulated study, marked as such, so that a scoreboard has something to show."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from labelling.analysis.plan import FREE
from labelling.analysis.simulation.budget import (
    PARTICIPANTS,
    SECONDS_BETWEEN_TASKS,
    SECONDS_PER_ANSWER,
    TASKS,
)
from labelling.analysis.simulation.play import Cards, Simulation
from labelling.analysis.simulation.runs import looks_until
from labelling.analysis.stats.counts import BLANK, Array
from labelling.analysis.stats.ruling import Ruling
from labelling.analysis.stats.stopping import Look
from labelling.models import Answer, Label, Origin, Participant, Status, Study, Task, Via
from labelling.studies.concluding import settle
from labelling.studies.creating import AMONG, create_study
from labelling.studies.simulating import (
    SHELF_SHARES,
    Setting,
    make_setting,
)
from models_catalog.errors import InputError
from models_catalog.models import Build
from models_catalog.progress import Progress, silent

ARRIVALS = timedelta(hours=6)
COMMENT = "Simulated comment: nobody wrote this."


def fill_simulated_study(
    slug: str,
    builds: Sequence[Build],
    *,
    participants: int = PARTICIPANTS,
    seed: int = 0,
    precisions: Mapping[str, float] | None = None,
    tasks: int = TASKS,
    progress: Progress = silent,
    **design: Any,
) -> Study:
    """Create a closed study and fill it. It is always a new study, so no real one is touched."""
    if design.get("assist"):
        raise InputError("A filled study has no machine judge. Leave out the assistant.")
    rng, design = np.random.default_rng(seed), {"among": AMONG} | design
    setting = make_setting(builds, precisions, tasks, **design)
    played = _play(Simulation(setting.world, rng), participants)
    cards = played.cards
    started, answered = _times(played.tasks.participant[cards.task], cards, rng)
    marks = {"title": "Simulated study", "simulated": True, "screening": False}
    study = create_study(slug, builds, **design | marks)
    try:
        for person in range(played.participants):
            progress("Simulating participants", person, played.participants)
            _store(study, person, setting, played, cards, started, answered, rng)
        # Planned only now, so that nobody's look concludes it while it is half filled.
        study.target_participants, study.status = participants, Status.CLOSED
        study.plan_fixed_at = _moment(started.min())
        study.save()
        settle(study)
    except BaseException:
        study.delete()
        raise
    return study


def _play(played: Simulation, planned: int) -> Simulation:
    question = played.world.question
    for size in looks_until(planned) if question.stops_early else [planned]:
        played.grow(size)
        if Ruling(question, played.look()[2], Look(size, size / planned)).known:
            break
    return played


def _times(person: Array, cards: Cards, rng: np.random.Generator) -> tuple[Array, Array]:
    """When each task starts and each card is answered, in seconds since 1970, all in the past."""
    pace = SECONDS_PER_ANSWER * rng.lognormal(0, 0.3, person.max() + 1)[person]
    thinking = pace * rng.lognormal(0, 0.6, len(person)) * (cards.answer != BLANK)
    first = cards.position == 0
    clock = np.cumsum(thinking + SECONDS_BETWEEN_TASKS * first)
    arrival = np.sort(rng.uniform(0, ARRIVALS.total_seconds(), person.max() + 1))
    clock += arrival[person] - clock[person.searchsorted(person)]
    clock += (timezone.now() - timedelta(hours=1)).timestamp() - clock.max()
    return (clock - thinking)[first], clock


def _store(
    study: Study,
    person: int,
    setting: Setting,
    played: Simulation,
    cards: Cards,
    started: Array,
    answered: Array,
    rng: np.random.Generator,
) -> None:
    world = setting.world
    numbers = np.arange(*played.tasks.participant.searchsorted([person, person + 1]))
    bounds = cards.task.searchsorted([*numbers, numbers[-1] + 1])
    arrived = _moment(started[numbers[0]] - 60)
    participant = Participant(
        study=study,
        username=f"simulated-{person + 1:03}",
        origin=Origin.SIMULATED,
        created_at=arrived,
        consented_at=arrived,
        trained_at=arrived,
        completed_at=_moment(answered[bounds[-1] - 1] + 90),
        survey=_survey(study, rng),
    )
    tasks, labels = [], []
    for number, first, end in zip(numbers, bounds, bounds[1:], strict=False):
        movie, given = played.tasks.movie[number], cards.answer[first:end] != BLANK
        shelf = rng.choice(len(SHELF_SHARES), p=setting.shelves[:, movie] / world.fame[movie])
        task = Task(
            participant=participant,
            movie_id=world.movies[movie],
            via=list(SHELF_SHARES)[shelf] if world.choice == FREE else Via.OFFER,
            depth=world.pools[movie].depth,
            started_at=_moment(started[number]),
            locked_at=_moment(answered[end - 1] + 1),
            answer_count=int(given.sum()),
            size=len(given),
            finished=bool(given.all()),
        )
        tasks.append(task)
        labels += [
            Label(
                task=task,
                position=row - first,
                candidate_id=int(world.candidate[cards.pair[row]]),
                ranks=world.ranks[cards.pair[row]].tobytes(),
                chance=float(cards.chance[row]),
                answer=Answer.values[cards.answer[row]],
                changed_at=_moment(answered[row]),
            )
            for row in first + np.flatnonzero(given)
        ]
    # The rows are made outside the transaction, which leaves other writers their turn.
    with transaction.atomic():
        participant.save()
        Task.objects.bulk_create(tasks)
        Label.objects.bulk_create(labels)


def _survey(study: Study, rng: np.random.Generator) -> list[dict[str, object]]:
    mood = rng.normal(0, 0.4)
    means = np.linspace(4.4, 3.2, len(study.statements))
    scores = rng.normal(means + mood, 0.8).round().clip(1, 5)
    form: list[dict[str, object]] = [
        {"question": statement, "answer": int(score)}
        for statement, score in zip(study.statements, scores, strict=True)
    ]
    if rng.random() < 0.15:
        form.append({"question": study.survey_question, "answer": COMMENT})
    return form


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
