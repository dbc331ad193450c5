"""What a study would take, before anyone is paid: for the command, the page and the API."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from labelling.analysis.scored import Scored
from labelling.analysis.simulation.budget import TASKS, budget_of
from labelling.analysis.simulation.shapes import Outlook, Planning
from labelling.labels.loading import load_labels
from labelling.models import Study
from labelling.studies.creating import draft
from models_catalog.errors import InputError
from models_catalog.models import Build, catalogue_noun
from models_catalog.progress import Progress, silent

GAP, WIDEST_GAP, POWER, REPEATS = 5, 50, 0.8, 200
# What the paper's design keeps of another, to be compared with it.
SHARED_WITH_PAPER = ["depth", "among", "fixed_movies"]


def plan_study(
    builds: Sequence[Build],
    design: Mapping[str, Any],
    *,
    precisions: Mapping[str, float] | None = None,
    tasks: int = TASKS,
    pilot: Study | None = None,
    participants: int | None = None,
    power: float = POWER,
    hourly_rate: float | None = None,
    compare: bool = False,
    repeats: int = REPEATS,
    seed: int = 0,
    progress: Progress = silent,
) -> Planning:
    """For this many participants, or else for the fewest with that power."""
    # These load SciPy, which the pages that only start a forecast do without.
    from labelling.analysis.simulation.forecasting import forecast_study, solve_size
    from labelling.analysis.simulation.pilot import measure_pilot
    from labelling.analysis.simulation.world import Spreads
    from labelling.studies.simulating import make_setting

    measured = (
        measure_pilot(Scored.counted(load_labels(pilot)), catalogue_noun()) if pilot else None
    )
    spreads = measured.spreads if measured else Spreads()

    def outlook(design: Mapping[str, Any], progress: Progress) -> Outlook:
        world = make_setting(builds, precisions, tasks, spreads, **design).world
        run: dict[str, Any] = {"repeats": repeats, "seed": seed, "progress": progress}
        forecast = (
            forecast_study(world, participants=participants, **run)
            if participants
            else solve_size(world, power=power, **run)
        )
        pace = measured.seconds_per_answer if measured else None
        return {**forecast, "budget": budget_of(forecast, tasks, pace, hourly_rate)}

    def papers_progress(step: str, done: int = 0, total: int | None = None) -> None:
        progress("Simulating the paper's design", done, total)

    own, paper = outlook(design, progress), None
    if compare and draft("", **design).stops_by_itself:
        kept = {name: design[name] for name in SHARED_WITH_PAPER if name in design}
        # It may have no size: a ranking cannot show that a model is no worse.
        with suppress(InputError):
            paper = outlook(kept, papers_progress)
    return {
        **own,
        "tasks": tasks,
        "assisted": bool(design.get("assist")),
        "spreads": asdict(spreads),
        "pilot": {
            "slug": pilot.slug,
            "simulated": pilot.simulated,
            "participants": measured.people,
            "rough": measured.is_rough,
            "timed": measured.seconds_per_answer is not None,
        }
        if pilot and measured
        else None,
        "paper": paper,
    }


def precisions_for(
    gap: float, builds: Sequence[Build], design: Mapping[str, Any]
) -> dict[str, float]:
    """The hardest case: the challenger, or else the first model, leads all the others by `gap`."""
    if len(builds) < 2:
        raise InputError("A gap lies between models. Choose at least two.")
    if not 0 <= gap <= WIDEST_GAP:
        raise InputError(f"The gap must lie between 0 and {WIDEST_GAP} points.")
    if not gap and not design.get("margin"):
        raise InputError("No size can detect a gap of 0. Widen it, or give a challenger a margin.")
    leader = design.get("challenger") or builds[0].name
    return {build.name: 0.5 + (gap if build.name == leader else -gap) / 200 for build in builds}
