"""Builds a simulated world on the catalogue and on real lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from labelling.analysis.dealing import WELL_KNOWN
from labelling.analysis.report.deciding import question_of
from labelling.analysis.simulation.budget import TASKS
from labelling.analysis.simulation.world import Judge, Spreads, World, make_world
from labelling.analysis.stats.counts import Array
from labelling.models import Via
from labelling.studies.creating import AMONG, check_study, draft, give_builds
from models_catalog.errors import InputError
from models_catalog.models import Build, Movie

# How far down the Popular shelf people get, as it refills.
POPULAR_REACH = 24
# In the paper's study, 36% of the picks were searched for.
SHELF_SHARES = {Via.POPULAR: 0.24, Via.RANDOM: 0.4, Via.SEARCH: 0.36}
# Unless told otherwise, true precisions step evenly from the first model's to the last one's.
BEST, WORST = 0.7, 0.4


@dataclass(frozen=True)
class Setting:
    world: World
    shelves: Array  # (shelves, movies): the chance that a free pick is this movie from this shelf


def make_setting(
    builds: Sequence[Build],
    precisions: Mapping[str, float] | None = None,
    tasks: int = TASKS,
    spreads: Spreads | None = None,
    judge: Judge | None = None,
    **design: Any,
) -> Setting:
    """`design` is any of `Study`'s fields. One that names an assistant gets a typical judge."""
    study = draft("simulated", **{"among": AMONG} | design)
    check_study(study)
    give_builds(study, builds)
    targets = _targets(study.model_names, precisions or {})
    rows = Movie.objects.order_by("id").values_list("id", "rating_count", "revenue")
    ids, ratings, revenues = np.array([(id, n, revenue or 0) for id, n, revenue in rows]).T
    chosen = ids.searchsorted(study.population)

    shelves = np.zeros((len(SHELF_SHARES), len(chosen)))
    popular, random, search = shelves
    popular[np.argsort(-revenues[chosen], kind="stable")[:POPULAR_REACH]] = 1
    random[:WELL_KNOWN] = 1
    search[:] = ratings[chosen] + 1
    shelves *= (np.array(list(SHELF_SHARES.values())) / shelves.sum(axis=1))[:, None]

    fame, pools = np.log1p(ratings) / np.log1p(max(ratings.max(), 1)), study.pools
    world = make_world(
        {id: pools.of(id) for id in study.population},
        shelves.sum(axis=0),
        dict(zip(ids.tolist(), (1 - fame).tolist(), strict=True)),
        targets,
        tasks,
        question_of(study.plan, study.model_names),
        study.choice,
        spreads or Spreads(),
        judge or (Judge() if study.assist else None),
    )
    return Setting(world, shelves)


def _targets(names: list[str], given: Mapping[str, float]) -> dict[str, float]:
    for name, precision in given.items():
        if name not in names:
            raise InputError(f"{name!r} is not among the simulated models: {', '.join(names)}.")
        if not 0.01 <= precision <= 0.99:
            raise InputError(f"The precision of {name} must lie between 0.01 and 0.99.")
    defaults = np.linspace(BEST, WORST, len(names)).tolist()
    return dict(zip(names, defaults, strict=True)) | dict(given)
