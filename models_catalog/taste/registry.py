"""Every taste model by name, and the two baselines."""

from functools import partial

import numpy as np

from models_catalog.ratings import FEWEST_STARS, MOST_STARS
from models_catalog.taste.clique import clique
from models_catalog.taste.features import Floats
from models_catalog.taste.hybrid import Movies
from models_catalog.taste.interface import Evidence, TasteModel
from models_catalog.taste.linear import grouped, linear, multiresolution
from models_catalog.taste.trees import bagged_cart, cart


def critic(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    """The Metascore on the scale of stars. A movie without one gets the training movies' mean."""
    scores = evidence.features.critic
    known = scores[rated][np.isfinite(scores[rated])]
    filled = np.nan_to_num(scores[wanted], nan=known.mean() if len(known) else 0.5)
    return FEWEST_STARS + (MOST_STARS - FEWEST_STARS) * filled


def movie_mean(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    """The other users' mean rating. A movie that none of them rated gets the person's own mean."""
    theirs = evidence.by_movie[:, wanted]
    counts = np.diff(theirs.indptr)
    return np.where(counts, theirs.sum(axis=0) / counts.clip(1), stars.mean())


def hybrid(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    return evidence.hybrid.predict(rated, stars, wanted)


CLIQUES: dict[str, TasteModel] = {
    "clique": clique,
    "clique-weighted": partial(clique, weighted=True),
}
MODELS: dict[str, TasteModel] = {
    "critic": critic,
    "movie-mean": movie_mean,
    "linear": linear,
    "linear-grouped": grouped,
    "multiresolution": multiresolution,
    "cart": cart,
    "cart-bagged": bagged_cart,
    **CLIQUES,
    "hybrid": hybrid,
}
