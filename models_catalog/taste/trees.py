"""CART, pruned by cross-validation or bagged (sections 3.3.4 and 3.4)."""

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeRegressor

from models_catalog.taste.encoding import encode
from models_catalog.taste.features import Floats
from models_catalog.taste.hybrid import Movies
from models_catalog.taste.interface import Evidence

GROWTH = {"min_samples_leaf": 5, "random_state": 0}
PRUNING_FOLDS = 5
# The costs of a leaf that are tried, as shares of the ratings' variance. 1 leaves only the root.
LEAF_COSTS = np.geomspace(1, 1e-4, 33)
BAGGED_TREES = 25


def cart(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    known, asked = _inputs(evidence, rated, stars, wanted)
    return pruned_tree(known, stars).predict(asked)


def bagged_cart(evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    known, asked = _inputs(evidence, rated, stars, wanted)
    # A forest that weighs every feature at every split is plain bagging.
    bag = RandomForestRegressor(BAGGED_TREES, max_features=None, **GROWTH)
    return bag.fit(known, stars).predict(asked)


def pruned_tree(inputs: Floats, stars: Floats) -> DecisionTreeRegressor:
    alphas, errors = LEAF_COSTS * stars.var(), np.zeros(len(LEAF_COSTS))
    folds = KFold(min(PRUNING_FOLDS, len(stars)), shuffle=True, random_state=0)
    for train, test in folds.split(inputs):
        tree = DecisionTreeRegressor(**GROWTH).fit(inputs[train], stars[train])
        errors += errors_when_pruned(tree, alphas, inputs[test], stars[test])
    return DecisionTreeRegressor(ccp_alpha=alphas[errors.argmin()], **GROWTH).fit(inputs, stars)


def errors_when_pruned(
    grown: DecisionTreeRegressor, alphas: Floats, inputs: Floats, stars: Floats
) -> Floats:
    """The squared error at each `ccp_alpha`, which scikit-learn would grow a new tree for."""
    tree = grown.tree_
    rows, nodes = grown.decision_path(inputs).nonzero()
    misses = np.bincount(nodes, (stars[rows] - tree.value[nodes, 0, 0]) ** 2, tree.node_count)
    errors = misses[:, None].repeat(len(alphas), axis=1)
    costs = (tree.impurity * tree.n_node_samples / tree.n_node_samples[0])[:, None] + alphas
    lefts, rights = tree.children_left, tree.children_right
    # Children are numbered after their parent, so this settles them first.
    for node in np.flatnonzero(lefts >= 0)[::-1]:
        split = costs[lefts[node]] + costs[rights[node]]
        pays = split < costs[node]
        np.copyto(costs[node], split, where=pays)
        np.copyto(errors[node], errors[lefts[node]] + errors[rights[node]], where=pays)
    return errors[0]


def _inputs(
    evidence: Evidence, rated: Movies, stars: Floats, wanted: Movies
) -> tuple[Floats, Floats]:
    inputs = encode(evidence.features, rated, stars, np.append(rated, wanted)).inputs
    return inputs[: len(rated)], inputs[len(rated) :]
