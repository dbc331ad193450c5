"""How much the models' whole lists have in common, over the movies that the study can deal."""

from itertools import combinations

import numpy as np

from labelling.analysis.dealing import Pools
from labelling.analysis.report.shapes import Overlap
from labelling.analysis.stats.counts import Array, pair_keys, ratio
from models_catalog.similarity.lists import NO_MOVIE, Lists


def list_overlap(pools: Pools) -> Overlap:
    keys = {name: _keys(lists, pools.playable) for name, lists in pools.lists.items()}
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


def _keys(lists: Lists, movies: Array) -> Array:
    candidates = lists.rows(movies)
    return pair_keys(movies[:, None], candidates)[candidates != NO_MOVIE]
