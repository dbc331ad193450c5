"""From the numbers used inside to the ids that users write and read, which are keys."""

from functools import lru_cache
from uuid import UUID

import polars as pl

from models_catalog.models import Catalogue, Movie


def keys_of(ids: pl.Expr) -> pl.Expr:
    table = _table(Catalogue.require().revision)
    return ids.replace_strict(table["id"], table["key"], default=None)


@lru_cache(maxsize=2)
def _table(revision: UUID) -> pl.DataFrame:
    rows = [(id, key or str(id)) for id, key in Movie.objects.values_list("id", "key")]
    return pl.DataFrame(rows, {"id": pl.Int32, "key": pl.String}, orient="row")
