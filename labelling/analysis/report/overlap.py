"""How much the models' whole lists have in common, over the movies that the study can deal."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from labelling.analysis.report.shapes import Overlap
from labelling.analysis.stats.counts import Array, ratio
from labelling.models import Study
from labelling.studies.creating import playable_movies
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.lists import NO_MOVIE, Lists


def list_overlap(study: Study) -> Overlap | None:
    """None once a model's lists are purged."""
    if study.purged:
        return None
    return _overlap(study, *(build.file for build in study.builds), *study.fixed_movies)


@lru_cache(maxsize=32)
def _overlap(study: Study, *cache_key: object) -> Overlap:
    movies = playable_movies(study)
    keys = {build.name: _pair_keys(load_lists(build), movies) for build in study.builds}
    pairs, proposers = np.unique(np.concatenate(list(keys.values())), return_counts=True)
    shared = pairs[proposers > 1]
    holds = {name: np.isin(shared, own, assume_unique=True) for name, own in keys.items()}
    both = {(a, b): int((holds[a] & holds[b]).sum()) for a, b in combinations(keys, 2)}
    return {
        "pairs": len(pairs),
        "shared": ratio(len(shared), len(pairs)),
        "by_model": {name: ratio(holds[name].sum(), len(keys[name])) for name in keys},
        "pairwise": [
            {"a": a, "b": b, "pairs": n, "share": ratio(n, len(keys[a]) + len(keys[b]) - n)}
            for (a, b), n in both.items()
        ],
    }


def _pair_keys(lists: Lists, movies: Array) -> Array:
    candidates = lists.rows(movies)
    return (movies[:, None].astype(np.int64) << 32 | candidates)[candidates != NO_MOVIE]
