"""The paper's figures for one user: predicted against actual ratings, and a pruned tree."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.tree import plot_tree

from models_catalog.progress import Progress
from models_catalog.taste.encoding import encode, input_names
from models_catalog.taste.evaluation import Trial, UserResult
from models_catalog.taste.features import Features
from models_catalog.taste.trees import pruned_tree

PLOTTED = ("clique-weighted", "linear-grouped", "hybrid")


def draw_figures(
    results: Sequence[UserResult],
    features: Features,
    plots: Path | None,
    trees: Path | None,
    simulated: bool,
    progress: Progress,
) -> None:
    for done, result in enumerate(results):
        progress("Drawing", done, len(results))
        title = f"{'Simulated user' if simulated else 'User'} {result.user_id}"
        if plots:
            _predictions(result.whole, title).savefig(plots / f"user-{result.user_id}.png")
        if trees:
            _tree(result.whole, features, title).savefig(trees / f"tree-{result.user_id}.png")


def _predictions(trial: Trial, title: str) -> Figure:
    """As Figures 7 to 11: the movies in the order of the user's ratings."""
    order = np.argsort(trial.stars, kind="stable")
    figure = Figure(figsize=(13, 4.4), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, len(PLOTTED), sharey=True)
    for axes, name in zip(panels, PLOTTED, strict=True):
        axes.plot(trial.predictions[name][0, order], "+", color="#c77700", label="predicted")
        axes.plot(trial.stars[order], "o", color="#27253a", markersize=2.5, label="actual")
        scores = "{}: correlation {:.2f}, RMSE {:.2f}".format(name, *trial.score(name))
        axes.set(title=scores, xlabel="Movies, by actual rating")
    panels[0].set_ylabel("Stars")
    panels[-1].legend(loc="lower right")
    return figure


def _tree(trial: Trial, features: Features, title: str) -> Figure:
    """As Figure 6, from all the user's ratings."""
    movies, stars = trial.movies, trial.stars
    tree = pruned_tree(encode(features, movies, stars, movies).inputs, stars)
    size = np.clip([1.7 * tree.get_n_leaves(), 1.3 * (tree.get_depth() + 1)], [7, 3], 40)
    figure = Figure(figsize=size, layout="constrained")
    FigureCanvasAgg(figure)  # plot_tree measures its text on the canvas.
    figure.suptitle(f"{title}: pruned tree")
    plot_tree(
        tree,
        ax=figure.subplots(),
        feature_names=input_names(features),
        impurity=False,
        filled=True,
        precision=2,
        fontsize=9,
    )
    return figure
