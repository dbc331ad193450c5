"""Planning as a job, for the study form and the API. It checks its user's rights when it runs."""

import json
from collections.abc import Sequence
from math import isfinite
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from labelling.analysis.simulation.budget import TASKS
from labelling.analysis.simulation.shapes import Planning
from labelling.models import Study
from labelling.studies.creating import check_study, draft, give_builds
from labelling.studies.planning import plan_study, precisions_for
from models_catalog.errors import InputError
from models_catalog.jobs.control import rescue_jobs, start_job
from models_catalog.models import Build, Job, JobState
from models_catalog.progress import Progress

MOST_TASKS, HIGHEST_RATE = 200, 10**7


def start_forecast(
    user: User | AnonymousUser,
    builds: Sequence[Build],
    design: dict[str, Any],
    *,
    gap: float,
    tasks: int | None = None,
    like: str = "",
    **options: Any,
) -> Job:
    """Refuses a faulty design at once. `options` are for `plan_study`."""
    assert isinstance(user, User)
    study = draft("simulated", owner=user, **design)
    check_study(study)
    give_builds(study, builds)
    if tasks and tasks > (most := min(MOST_TASKS, len(study.population))):
        raise InputError(f"A forecast of this study takes at most {most} tasks per participant.")
    if not all(map(isfinite, filter(None, [study.margin, *options.values()]))):
        raise InputError("The margin, the power and the hourly rate must be numbers.")
    if like:
        Study.objects.managed_by(user).named(like)
    return start_job(
        run_forecast,
        "Forecast a study",
        owner=user,
        user_id=user.id,
        build_ids=[build.id for build in builds],
        design=design,
        precisions=precisions_for(gap, builds, design),
        tasks=tasks or min(TASKS, len(study.population)),
        like=like,
        **options,
    )


def run_forecast(
    progress: Progress,
    user_id: int,
    build_ids: list[int],
    design: dict[str, Any],
    like: str,
    **options: Any,
) -> str:
    """No page lists this job, so its message can hold the whole result."""
    user = User.objects.get(id=user_id)
    usable = Build.objects.visible_to(user).usable().in_bulk(build_ids)
    if len(usable) < len(build_ids):
        raise InputError("One of the models has since been removed. Choose again.")
    pilot = Study.objects.managed_by(user).named(like) if like else None
    builds, design = [usable[id] for id in build_ids], design | {"owner": user}
    return json.dumps(plan_study(builds, design, pilot=pilot, progress=progress, **options))


def forecasts_of(user: User | AnonymousUser) -> QuerySet[Job]:
    rescue_jobs()
    return Job.objects.visible_to(user).filter(function=f"{__name__}:{run_forecast.__name__}")


def result_of(job: Job) -> Planning | None:
    return json.loads(job.message) if job.state == JobState.DONE else None
