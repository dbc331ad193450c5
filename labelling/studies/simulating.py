"""Builds a simulated world on the catalogue and on real lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from labelling.analysis.dealing import WELL_KNOWN
from labelling.analysis.simulation.world import World, make_world
from labelling.analysis.stats.counts import Array
from labelling.models import Via
from labelling.models.studies import pools_of
from labelling.studies.creating import coverage
from models_catalog.errors import InputError
from models_catalog.models import Build, Movie

# The paper's study: 14 people, who picked about 16 movies each, 36% of them by searching.
PARTICIPANTS, TASKS = 14, 16
MOVIES = 1000
# How far down the Popular shelf people get, as it refills.
POPULAR_REACH = 24
SHELF_SHARES = {Via.POPULAR: 0.24, Via.RANDOM: 0.4, Via.SEARCH: 0.36}
# Unless told otherwise, true precisions step evenly from the first model's to the last one's.
BEST, WORST = 0.7, 0.4


@dataclass(frozen=True)
class Setting:
    world: World
    shelves: Array  # (shelves, movies): the chance that a pick is this movie from this shelf


def make_setting(
    builds: Sequence[Build],
    precisions: Mapping[str, float] | None = None,
    tasks: int = TASKS,
    movies: int = MOVIES,
) -> Setting:
    """Participants pick among the `movies` most rated of the playable movies."""
    offer = pools_of(builds)
    targets = _targets([build.name for build in builds], precisions or {})
    rows = Movie.objects.order_by("-rating_count", "id").values_list(
        "id", "rating_count", "revenue"
    )
    ids, ratings, revenues = np.array([(id, n, revenue or 0) for id, n, revenue in rows]).T
    chosen = np.flatnonzero(np.isin(ids, offer.playable))[:movies]
    if not len(chosen):
        raise InputError(f"Cannot simulate these models: {coverage(offer)}")

    shelves = np.zeros((len(SHELF_SHARES), len(chosen)))
    popular, random, search = shelves
    popular[np.argsort(-revenues[chosen], kind="stable")[:POPULAR_REACH]] = 1
    random[:WELL_KNOWN] = 1
    search[:] = ratings[chosen] + 1
    shelves *= (np.array(list(SHELF_SHARES.values())) / shelves.sum(axis=1))[:, None]

    fame = np.log1p(ratings) / np.log1p(max(ratings.max(), 1))
    obscurity = dict(zip(ids.tolist(), (1 - fame).tolist(), strict=True))
    pools = {id: offer.of(id) for id in ids[chosen].tolist()}
    return Setting(make_world(pools, shelves.sum(axis=0), obscurity, targets, tasks), shelves)


def _targets(names: list[str], given: Mapping[str, float]) -> list[float]:
    if len(set(names)) < len(names):
        raise InputError(f"Each model can enter a study once, but got {', '.join(names)}.")
    for name, precision in given.items():
        if name not in names:
            raise InputError(f"{name!r} is not among the simulated models: {', '.join(names)}.")
        if not 0.01 <= precision <= 0.99:
            raise InputError(f"The precision of {name} must lie between 0.01 and 0.99.")
    defaults = np.linspace(BEST, WORST, len(names)).tolist()
    return [given.get(name, default) for name, default in zip(names, defaults, strict=True)]
