"""Fit the taste hybrid's weights by maximum likelihood, on users whom `evaluate_taste` leaves out.

Import ml-latest-small and its metadata into SIMLAB_DATA_DIR, then run this file. It prints WEIGHTS
and RARITY_NOISE for models_catalog/taste/hybrid.py.
"""

import os

import django
import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from models_catalog.taste.evaluation import MIN_RATINGS
from models_catalog.taste.features import Floats
from models_catalog.taste.hybrid import Hybrid
from models_catalog.taste.summarising import stars_matrix, summarise

FEWEST_RATINGS = 50
GROUPS = 10
# The penalty on a weight's logarithm straying from the start, which settles ties between kernels.
START, PENALTY = np.log(0.5), 2.0

# One user's named kernels, and their ratings less the movies' quality.
Case = tuple[dict[str, Floats], Floats]


def collect_cases() -> list[Case]:
    from models_catalog.catalogue.store import load_ratings
    from models_catalog.taste.store import load_features

    features = load_features()
    stars, cases = stars_matrix(load_ratings(), features), []
    counts = np.diff(stars.indptr)
    users = np.flatnonzero((counts >= FEWEST_RATINGS) & (counts < MIN_RATINGS))
    for group in np.array_split(users, GROUPS):
        hybrid = Hybrid(features, summarise(stars[np.delete(range(len(counts)), group)], features))
        for own in (stars[[user]] for user in group):
            kernels = dict(hybrid.kernels(own.indices, own.indices))
            kernels["rarity"] = np.diag(hybrid.rarity(own.indices)).astype(np.float32)
            cases.append((kernels, own.data - hybrid.crowd.quality[own.indices]))
    return cases


def deviance(logs: Floats, cases: list[Case]) -> tuple[float, Floats]:
    """Minus twice the log likelihood, each user's scale being at its best, and its gradient."""
    weights, total, gradient = np.exp(logs), 0.0, np.zeros(len(logs))
    for named, misses in cases:
        kernels, count = np.array(list(named.values()), float), len(misses)
        covariance = np.tensordot(weights, kernels, 1) + np.eye(count)
        inverse = np.linalg.inv(covariance)
        pull = inverse @ misses
        scale = pull @ misses / count
        total += count * np.log(scale) + np.linalg.slogdet(covariance).logabsdet
        gradient += np.tensordot(kernels, inverse - np.outer(pull, pull) / scale)
    stray = logs - START
    return total + PENALTY * stray @ stray, gradient * weights + 2 * PENALTY * stray


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "similarity_lab.settings")
    django.setup()
    with threadpool_limits(1):
        cases = collect_cases()
        names = list(cases[0][0])
        start = np.full(len(names), START)
        fit = minimize(deviance, start, (cases,), "L-BFGS-B", jac=True, tol=1e-5)
    weights = dict(zip(names, np.exp(fit.x).round(2).tolist(), strict=True))
    print(f"# From {len(cases)} users\nRARITY_NOISE = {weights.pop('rarity')}\nWEIGHTS = {weights}")


if __name__ == "__main__":
    main()
