"""Stores one simulated study, marked as such, so that a scoreboard has something to show."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from labelling.analysis.simulation.play import Played, play
from labelling.analysis.stats.counts import BLANK, Array
from labelling.models import Answer, Label, Origin, Participant, Status, Study, Task
from labelling.studies.concluding import settle
from labelling.studies.creating import create_study
from labelling.studies.simulating import (
    MOVIES,
    PARTICIPANTS,
    SHELF_SHARES,
    TASKS,
    Setting,
    make_setting,
)
from models_catalog.models import Build
from models_catalog.progress import Progress, silent

SECONDS_PER_ANSWER = 6.5
SECONDS_BETWEEN_TASKS = 20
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
    movies: int = MOVIES,
    progress: Progress = silent,
) -> Study:
    """Create a closed study and fill it. It is always a new study, so no real one is touched."""
    rng = np.random.default_rng(seed)
    setting = make_setting(builds, precisions, tasks, movies)
    played = play(setting.world, participants, rng)
    started, answered = _times(played, rng)
    study = create_study(slug, builds, title="Simulated study", simulated=True, screening=False)
    try:
        for person in range(participants):
            progress("Simulating participants", person, participants)
            _store(study, person, setting, played, started, answered, rng)
        # Planned only now, so that nobody's look concludes it while it is half filled.
        study.target_participants, study.status = participants, Status.CLOSED
        study.plan_fixed_at = _moment(started.min())
        study.save()
        settle(study)
    except BaseException:
        study.delete()
        raise
    return study


def _times(played: Played, rng: np.random.Generator) -> tuple[Array, Array]:
    """When each task starts and each card is answered, in seconds since 1970, all in the past."""
    person = played.participant[played.task]
    pace = SECONDS_PER_ANSWER * rng.lognormal(0, 0.3, person.max() + 1)[person]
    thinking = pace * rng.lognormal(0, 0.6, len(person)) * (played.answer != BLANK)
    first = played.position == 0
    clock = np.cumsum(thinking + SECONDS_BETWEEN_TASKS * first)
    arrival = np.sort(rng.uniform(0, ARRIVALS.total_seconds(), person.max() + 1))
    clock += arrival[person] - clock[person.searchsorted(person)]
    clock += (timezone.now() - timedelta(hours=1)).timestamp() - clock.max()
    return (clock - thinking)[first], clock


def _store(
    study: Study,
    person: int,
    setting: Setting,
    played: Played,
    started: Array,
    answered: Array,
    rng: np.random.Generator,
) -> None:
    world = setting.world
    numbers = np.arange(*played.participant.searchsorted([person, person + 1]))
    bounds = played.task.searchsorted([*numbers, numbers[-1] + 1])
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
        movie, given = played.movie[number], played.answer[first:end] != BLANK
        shelf = rng.choice(len(SHELF_SHARES), p=setting.shelves[:, movie] / world.chances[movie])
        task = Task(
            participant=participant,
            movie_id=world.movies[movie],
            via=list(SHELF_SHARES)[shelf],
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
                candidate_id=int(world.candidate[played.pair[row]]),
                ranks=world.ranks[played.pair[row]].tobytes(),
                chance=world.pools[movie].chance,
                answer=Answer.values[played.answer[row]],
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
