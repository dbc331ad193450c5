"""Made-up MovieLens releases, large enough for an import or a build to take a while."""

import numpy as np
import polars as pl


def write_release(folder, *, movies, ratings, seed=0, first_title=1):
    rng, ids = np.random.default_rng(seed), np.arange(1, movies + 1)
    folder.mkdir()
    # The same titles in every release, so that only `first_title` renumbers them.
    words = np.random.default_rng(0).choice(list("bdegiklmnoprstu"), (movies + first_title, 9))
    titles = [f"{''.join(word).title()} (1999)" for word in words[first_title:]]
    pl.DataFrame({"movieId": ids, "title": titles, "genres": "Drama"}).write_csv(
        folder / "movies.csv"
    )
    rows = {
        "userId": rng.integers(1, ratings // 200, ratings),
        "movieId": rng.choice(ids, ratings),
        "rating": rng.integers(1, 6, ratings),
    }
    pl.DataFrame(rows).unique(["userId", "movieId"]).write_csv(folder / "ratings.csv")
    return folder
