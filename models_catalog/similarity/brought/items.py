"""Matching the ids in a model's file to the catalogue, and counting the rows that are left out."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from models_catalog.keys import keys_of
from models_catalog.models import Catalogue, Movie
from models_catalog.similarity.lists import Lists, ids_at, positions_in
from models_catalog.tables import Kind

EXAMPLES = 3


@dataclass
class LeftOut:
    # The first few ids that the catalogue lacks, as the file has them.
    unknown_ids: list[str] = field(default_factory=list)
    unknown_rows: int = 0
    duplicates: int = 0
    self_pairs: int = 0
    zero_vectors: int = 0


class Items:
    """The items that a file can name, each at a position. Movies with one TMDb id share one."""

    def __init__(self, catalogue: Catalogue, by_tmdb_id: bool = False) -> None:
        self.field = "tmdb_id" if by_tmdb_id else "key" if catalogue.is_own else "id"
        self.kind = Kind.TEXT if self.field == "key" else Kind.ID
        self.left_out = LeftOut()
        number = "tmdb_id" if by_tmdb_id else "id"
        movies = Movie.objects.exclude(**{number: None}).order_by("-rating_count", "id")
        rows = np.fromiter(movies.values_list("id", number).iterator(), np.dtype((np.int32, 2)))
        self._ids, self._numbers = rows.T
        self._known, most_rated = np.unique(self._numbers, return_index=True)
        self._listed = self._ids[most_rated]

    def __len__(self) -> int:
        return len(self._known)

    def positions(self, ids: pl.Series) -> NDArray[np.int64]:
        """-1 for an id outside the catalogue."""
        positions = self.find(ids)
        if ids.dtype == pl.String and (positions < 0).any():
            # A column of whole numbers that has gaps is saved with decimals by pandas.
            whole = self.find(ids.str.replace(r"^(\d+)\.0+$", "$1"))
            positions = np.where(positions < 0, whole, positions)
        examples = self.left_out.unknown_ids
        if len(examples) < EXAMPLES:
            unknown = ids.filter(positions < 0).unique(maintain_order=True).head(EXAMPLES)
            found = unknown.cast(pl.String).str.slice(0, 60)
            examples[:] = list(dict.fromkeys([*examples, *found]))[:EXAMPLES]
        return positions

    def find(self, ids: pl.Series) -> NDArray[np.int64]:
        """As `positions`, but to the letter, and with no note of what is unknown."""
        if self.field == "key":
            index = self._index
            places = index["hash"].search_sorted(ids.hash()).clip(upper_bound=len(index) - 1)
            found = index.select("key", "position")[places]
            return np.where(
                found["key"].eq_missing(ids).to_numpy(), found["position"].to_numpy(), -1
            )
        return positions_in(self._known, ids.cast(pl.Int32, strict=False).fill_null(-1))

    @cached_property
    def _index(self) -> pl.DataFrame:
        # The catalogue's keys are hashed once for all batches.
        keys = pl.select(
            key=keys_of(pl.lit(pl.Series(self._known))), position=pl.int_range(len(self))
        )
        return keys.with_columns(hash=pl.col("key").hash()).sort("hash").rechunk()

    def under_ids(self, lists: Lists) -> tuple[Lists, NDArray[np.int64] | slice]:
        """Turn lists of positions into lists of ids. Also gives the row that each list was in.

        Each of the movies that share a TMDb id gets its list, and the most rated is listed.
        """
        candidates = ids_at(self._listed, lists.candidates)
        if self.field != "tmdb_id":
            return Lists(self._known[lists.movie_ids], candidates, lists.scores), slice(None)
        order = self._ids.argsort()
        rows = positions_in(self._known[lists.movie_ids], self._numbers[order])
        ids, rows = self._ids[order][rows >= 0], rows[rows >= 0]
        return Lists(ids, candidates[rows], lists.scores[rows]), rows
