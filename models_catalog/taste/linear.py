"""The paper's three linear networks (sections 3.3.1 to 3.3.3).

Each encodes the rated and the wanted movies together, rated first, and learns from the rated only.
"""

import numpy as np
from sklearn.linear_model import LinearRegression

from models_catalog.taste.encoding import MIN_BY_DIRECTOR, encode, look_up
from models_catalog.taste.features import Floats
from models_catalog.taste.hybrid import Movies
from models_catalog.taste.interface import Evidence


def linear(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    encoded = encode(evidence.features, rated, stars, np.append(rated, wanted))
    return _regress(encoded.inputs, stars)[len(rated) :]


def grouped(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    """MPAA rating and category each become one input, through a network of their own."""
    features, movies = evidence.features, np.append(rated, wanted)
    encoded = encode(features, rated, stars, movies)
    groups = look_up(features.mpaa, rated, stars, movies), _regress(encoded.category, stars)
    inputs = np.column_stack([*groups, encoded.numbers, encoded.director])
    return _regress(inputs, stars)[len(rated) :]


def multiresolution(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    """Four stages from coarse to fine, each fitted to the error that those before it leave."""
    features, movies, known = evidence.features, np.append(rated, wanted), len(rated)
    encoded = encode(features, rated, stars, movies)
    total = look_up(features.mpaa, rated, stars, movies)
    total += _regress(encoded.category, stars - total[:known])
    total += _regress(encoded.numbers, stars - total[:known])
    total += look_up(features.directors, rated, stars - total[:known], movies, MIN_BY_DIRECTOR)
    return total[known:]


def _regress(inputs: Floats, targets: Floats) -> Floats:
    """Fit least squares to the first rows, which have `targets`, and predict every row."""
    if not inputs.size:
        return np.full(len(inputs), targets.mean())
    return LinearRegression().fit(inputs[: len(targets)], targets).predict(inputs)
