"""From batches of pairs to each model's lists, holding no more than the lists."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from models_catalog.errors import InputError
from models_catalog.similarity.best import keep_pairs
from models_catalog.similarity.brought.items import Items
from models_catalog.similarity.kernels import Array
from models_catalog.similarity.lists import NO_MOVIE, ROWS_PER_BLOCK, TOP, Lists
from models_catalog.tables.limits import MAX_ROWS

MOST_MODELS = 20


class Ranking:
    """One model's best pairs so far. A distance counts as a negative score."""

    def __init__(self, items: Items, fields: list[str]) -> None:
        self._items = items
        measures = [field for field in ("rank", "score", "distance") if field in fields]
        self.ordered_by = measures[0] if measures else "file"
        # The first orders a list. Beside a rank, a second gives the scores.
        self._measures = measures[: 2 if self.ordered_by == "rank" else 1]
        self._candidates = np.full((len(items), TOP), NO_MOVIE, np.int32)
        self._merits = np.zeros((len(items), TOP))
        self._scores = np.zeros((len(items) * (len(self._measures) > 1), TOP))

    def add(self, pairs: pl.DataFrame) -> None:
        items, candidates = (self._items.positions(pairs[ids]) for ids in ("item", "candidate"))
        known = (items >= 0) & (candidates >= 0)
        usable = known & (items != candidates)
        values = np.zeros((2, usable.sum()))
        for row, measure in enumerate(self._measures):
            given = pairs[measure].to_numpy()[usable]
            values[row] = given if measure == "score" else 0 - given
        left_out = self._items.left_out
        left_out.unknown_rows += int((~known).sum())
        left_out.self_pairs += int((known & ~usable).sum())
        left_out.duplicates += keep_pairs(
            self._candidates, self._merits, self._scores, items[usable], candidates[usable], values
        )

    def finish(self) -> Lists:
        scores = self._scores if len(self._scores) else self._merits
        if self._measures in ([], ["rank"]):
            np.divide(self._candidates != NO_MOVIE, np.arange(1, TOP + 1), out=scores)
        rows = np.flatnonzero(self._candidates[:, 0] != NO_MOVIE).astype(np.int32)
        lists = Lists(rows, packed(self._candidates, rows), packed(scores, rows))
        del self._candidates, self._merits, self._scores
        return self._items.under_ids(lists)[0]


def rank_pairs(name: str, batches: Iterable[pl.DataFrame], items: Items) -> dict[str, Ranking]:
    """A ranking for each value of the `model` column, or one under "" if there is none."""
    rankings: dict[str, Ranking] = {}
    count = 0
    for batch in batches:
        if (count := count + batch.height) > MAX_ROWS:
            raise InputError(f"{name} has over {MAX_ROWS:,} pairs, which is the limit.")
        model = pl.col("model").fill_null("") if "model" in batch else pl.lit("")
        batch = batch.with_columns(model=model)
        if len({*rankings, *batch["model"].unique()}) > MOST_MODELS:
            raise InputError(
                f"{name} names over {MOST_MODELS} models, which is the limit. "
                "If it holds one, remove the column that names them."
            )
        for (model_name,), pairs in batch.partition_by("model", as_dict=True).items():
            if model_name not in rankings:
                rankings[model_name] = Ranking(items, batch.columns)
            rankings[model_name].add(pairs)
    return rankings


def packed(array: Array, rows: Array) -> Array:
    """`array[rows]` for ascending rows, written over the array so that it is never held twice."""
    for start in range(0, len(rows), ROWS_PER_BLOCK):
        block = rows[start : start + ROWS_PER_BLOCK]
        array[start : start + len(block)] = array[block]
    return array[: len(rows)]
