"""Compare "Movies for you" with EASE, for users whom neither has seen, and for fans of one genre.

Import ml-latest-small and its metadata into SIMLAB_DATA_DIR, then run this file. The constants of
models_catalog/taste/ranking.py were chosen on the tuning half of the users, as EASE's are here.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import django
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from models_catalog.taste.crowd import DISLIKED, LIKED, popularity
from models_catalog.taste.features import Features, Floats
from models_catalog.taste.hybrid import Hybrid, Movies
from models_catalog.taste.ranking import PICKS, best_movies
from models_catalog.taste.summarising import stars_matrix, summarise

NAMED, FEWEST_LIKED = 5, 15
FOLDS, DRAWS = 10, 5
# The stars from which EASE counts a rating as a 1, and its ridge.
EASE_SETTINGS = list(product((0.5, LIKED), (100, 300, 1000, 2000, 3000, 10_000)))
FANS, BEST_KNOWN = 20, 50
OURS = "Movies for you"


class Ease:
    """Steck's EASE at full rank, sharing no code with the product.

    Its weights are -P[i, j] / P[j, j], where P inverts X'X + ridge. Woodbury's identity gives the
    rows of P from an inverse that is only as large as the users are many.
    """

    def __init__(self, stars: Floats, threshold: float, ridge: float) -> None:
        self.ones = (stars >= threshold).astype(np.float32)
        gram = self.ones @ self.ones.T + ridge * np.eye(len(stars), dtype=np.float32)
        self.solved = np.linalg.inv(gram) @ self.ones
        self.diagonal = 1 - (self.ones * self.solved).sum(axis=0)

    def scores(self, named: Movies) -> Floats:
        return self.ones[:, named].sum(axis=1) @ self.solved / self.diagonal


def top(scores: Floats, named: Movies) -> Movies:
    others = np.delete(np.arange(len(scores)), named)
    return others[np.argpartition(-scores[others], PICKS)[:PICKS]]


def picks(hybrid: Hybrid, named: Movies, stars: Floats) -> Movies:
    return best_movies(hybrid, named, stars, np.delete(np.arange(len(hybrid.crowd.counts)), named))


def favourites(own: Floats, rng: np.random.Generator) -> Iterator[Movies]:
    """Draws of the user's highest-rated movies, with ties broken at random."""
    for _ in range(DRAWS):
        yield np.argsort(-(own + rng.random(len(own)) / 10))[:NAMED]


def held_out_stars(stars: Floats, features: Features, users: Movies) -> dict[str, Floats]:
    """By method, the stars that each user gave its picks, or 0, as users by draws by picks."""
    rng, found = np.random.default_rng(0), defaultdict(list)
    users = users[(stars[users] >= LIKED).sum(axis=1) >= FEWEST_LIKED]
    for fold in np.array_split(rng.permutation(users), FOLDS):
        others = np.delete(stars, fold, axis=0)
        hybrid = Hybrid(features, summarise(sparse.csr_array(others), features))
        peers = {f"EASE {setting}": Ease(others, *setting) for setting in EASE_SETTINGS}
        for own in stars[fold]:
            draws = list(favourites(own, rng))
            found[OURS].append([own[picks(hybrid, named, own[named])] for named in draws])
            fame = popularity(hybrid.crowd.counts)
            found["Most rated"].append([own[top(fame, named)] for named in draws])
            for name, ease in peers.items():
                found[name].append([own[top(ease.scores(named), named)] for named in draws])
    return {name: np.array(given) for name, given in found.items()}


def precisions(given: Floats) -> Floats:
    return (given >= LIKED).mean(axis=(1, 2))


def best_ease(given: dict[str, Floats]) -> str:
    peers = (name for name in given if name.startswith("EASE"))
    return max(peers, key=lambda name: precisions(given[name]).mean())


def report_precision(given: dict[str, Floats], peers: list[str]) -> None:
    ours = precisions(given[OURS])
    print(f"{len(ours)} users. Precision at {PICKS}, share disliked, our lead with a 95% interval")
    for name in dict.fromkeys([OURS, *peers, "Most rated"]):
        theirs = precisions(given[name])
        disliked = ((given[name] > 0) & (given[name] <= DISLIKED)).mean()
        lead, margin = (ours - theirs).mean(), 1.96 * (ours - theirs).std(ddof=1) / len(ours) ** 0.5
        print(f"{name:20} {theirs.mean():.3f}  {disliked:.3f}  {lead:+.3f} ± {margin:.3f}")


def report_genres(stars: Floats, features: Features) -> None:
    hybrid = Hybrid(features, summarise(sparse.csr_array(stars), features))
    rng, by_fame = np.random.default_rng(0), np.argsort(-hybrid.crowd.counts, kind="stable")

    def counts(in_genre: NDArray[np.bool_], among: Movies) -> str:
        fans = (rng.choice(among, NAMED, replace=False) for _ in range(FANS))
        found = [in_genre[picks(hybrid, named, np.full(NAMED, 5.0))].sum() for named in fans]
        return f"{min(found):3} {np.mean(found):5.1f}"

    print(f"\nPicks in the genre, fewest and mean: fans of its {BEST_KNOWN} best known, and of any")
    for tag, name in enumerate(features.genre_names):
        in_genre = (features.genres == tag).any(axis=1)
        movies = by_fame[in_genre[by_fame]]
        print(f"{name:20} {counts(in_genre, movies[:BEST_KNOWN])}   {counts(in_genre, movies)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="report on the tuning half instead")
    only_tuning = parser.parse_args().tuning
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "similarity_lab.settings")
    django.setup()
    from models_catalog.catalogue.store import load_ratings
    from models_catalog.taste.store import load_features

    features = load_features()
    stars = stars_matrix(load_ratings(), features).toarray()
    users = np.arange(len(stars))
    with threadpool_limits(1):
        tuning = held_out_stars(stars, features, users[::2])
        given = tuning if only_tuning else held_out_stars(stars, features, users[1::2])
        # The second is EASE at its best in hindsight, if that is another setting.
        report_precision(given, [best_ease(tuning), best_ease(given)])
        report_genres(stars, features)


if __name__ == "__main__":
    main()
