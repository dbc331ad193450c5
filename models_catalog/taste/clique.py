"""Predicting from the users whose ratings correlate best with a person's (section 3.2)."""

import numpy as np
from numpy.typing import NDArray

from models_catalog.taste.features import Floats
from models_catalog.taste.hybrid import Movies
from models_catalog.taste.interface import Evidence
from models_catalog.taste.summarising import with_values

SIZE = 40
MIN_IN_COMMON = 10


def find_clique(
    evidence: Evidence, rated: Movies, stars: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """The members, best first, and their positive Pearson correlations over movies in common."""
    theirs = evidence.by_movie[:, rated].astype(float)
    powers = np.vander(stars.astype(float), 3, increasing=True)
    count, own, own_squares = (with_values(theirs, np.ones(theirs.nnz)) @ powers).T
    total, products = (theirs @ powers[:, :2]).T
    squares = with_values(theirs, theirs.data**2).sum(axis=1)
    covariance = count * products - own * total
    variances = (count * own_squares - own**2) * (count * squares - total**2)
    users = np.flatnonzero((count >= MIN_IN_COMMON) & (covariance > 0) & (variances > 0))
    correlations = covariance[users] / np.sqrt(variances[users])
    best = np.lexsort((-count[users], -correlations))[:SIZE]
    return users[best], correlations[best]


def clique(
    evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies, *, weighted: bool = False
) -> Floats:
    """The mean among the members who rated a movie; the person's own mean if none did."""
    members, correlations = find_clique(evidence, rated, stars)
    weights = correlations if weighted else np.ones(len(members))
    theirs = evidence.others[members][:, wanted].toarray()
    present = weights @ (theirs > 0)
    fallback = np.full(len(wanted), stars.mean())
    return np.divide(weights @ theirs, present, out=fallback, where=present > 0)
