"""What the learned model knows about a pair. Each signal is the same for a pair and its mirror."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models_catalog.progress import Progress, silent
from models_catalog.similarity.collaborative import Cosine, ShrunkPearson
from models_catalog.similarity.dense import VectorModel
from models_catalog.similarity.interface import Corpus, ScoresPairs
from models_catalog.similarity.learned.factors import RatingFactors
from models_catalog.similarity.learned.neighbourhoods import Neighbourhoods
from models_catalog.similarity.lists import positions_in
from models_catalog.similarity.tfidf import TfIdf

# The one signal that is no likeness, and so may count against a pair.
POPULARITY = "popularity"
MPAA_LEVELS = {"G": 0, "PG": 1, "PG-13": 2, "R": 3, "NC-17": 4, "X": 4}


class Signals:
    """Computes the models that the signals rest on, which takes as long as building them."""

    def __init__(
        self, corpus: Corpus, embedding: VectorModel | None, progress: Progress = silent
    ) -> None:
        self.movie_ids, self.tfidf = corpus.movie_ids, TfIdf(corpus)
        proposing: dict[str, Cosine | VectorModel] = {
            "cf-cosine": Cosine(corpus),
            "rating factors": RatingFactors(corpus),
            **({"embedding": embedding} if embedding else {}),
        }
        # A row for each movie: its lists in these models, side by side.
        self.pool = np.hstack(
            [
                model.lists(progress).rows(self.movie_ids)
                for model in (self.tfidf, *proposing.values())
            ]
        )
        self._models: dict[str, ScoresPairs] = {
            **proposing,
            "cf-pearson-shrunk": ShrunkPearson(corpus),
            "neighbourhood": Neighbourhoods(corpus, self.pool, embedding),
        }
        facts = [
            (movie["year"], MPAA_LEVELS.get(movie["mpaa"].upper()), np.log1p(movie["rating_count"]))
            for movie in corpus.movies
        ]
        self._facts = np.array(facts, np.float64).T

    def of(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> dict[str, NDArray[np.float64]]:
        """Each signal for each pair of the catalogue's movies; NaN where a fact is unknown."""
        signals = {
            # Sharing a name or a word at all says more than sharing one more.
            field: scores if field == "genres" else np.sqrt(scores)
            for field, scores in self.tfidf.field_scores(movie_ids, candidate_ids).items()
        }
        with ThreadPoolExecutor() as pool:
            found = pool.map(
                lambda model: model.score(movie_ids, candidate_ids), self._models.values()
            )
            signals |= zip(self._models, map(np.nan_to_num, found), strict=True)
        first, second = (
            self._facts[:, positions_in(self.movie_ids, ids)] for ids in (movie_ids, candidate_ids)
        )
        years, levels, _ = np.abs(first - second)
        popularity = (first[2] + second[2]) / 2
        return signals | {"year": -np.log1p(years), "mpaa": -levels, POPULARITY: popularity}
