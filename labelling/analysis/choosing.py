"""Which movies to offer next, where a study spreads itself over a population.

People pick what they know best. So the movies of one offer are about equally well known, and the
offers go round the population's bands of popularity.
"""

from random import Random

import numpy as np

from labelling.analysis.plan import ASSIGNED, OFFERED
from labelling.analysis.stats.counts import Array

OFFER_SIZES = {OFFERED: 6, ASSIGNED: 1}
BANDS, LEAST_IN_BAND = 10, 12
# This many repeated decks give agreement about 150 pairs. They are spread among the first tasks.
REPEATS, TASKS_PER_REPEAT = 12, 10
# After this many passes in a row, the next offer comes from a better-known part.
PATIENCE = 2


def repeats_in(tasks: Array) -> int:
    """`tasks` counts those on each movie."""
    return int(tasks.sum() - np.count_nonzero(tasks))


def next_offer(tasks: Array, free: Array, size: int, passes: int, rng: Random) -> list[int]:
    """Positions in the population, which runs from the best-known movie down.

    `tasks` counts those on each movie so far. `free` marks what this person may still be offered.
    """
    wanted = min(REPEATS, int(tasks.sum()) // TASKS_PER_REPEAT)
    once = np.flatnonzero(free & (tasks == 1))
    if not passes and repeats_in(tasks) < wanted and len(once) >= size:
        start = rng.randrange(len(once) - size + 1)
        return list(once[start : start + size].tolist())
    if not free.any():
        return []
    bands = min(BANDS, max(len(tasks) // LEAST_IN_BAND, 1))
    starts = np.arange(bands) * len(tasks) // bands
    possible = np.flatnonzero(np.add.reduceat(free, starts))
    possible = possible[: max(len(possible) >> passes // PATIENCE, 1)]
    load = np.add.reduceat(tasks, starts)[possible]
    # At random, so that people who come at once spread out, and more often where tasks are few.
    [band] = rng.choices(possible.tolist(), (load.max() + 1 - load).tolist())
    end = starts[band + 1] if band + 1 < bands else len(tasks)
    movies = starts[band] + np.flatnonzero(free[starts[band] : end])
    fewest = movies[tasks[movies] <= np.sort(tasks[movies])[:size][-1]].tolist()
    return rng.sample(fewest, min(size, len(fewest)))
