"""Reading who rated, played or clicked which item."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from models_catalog.catalogue.own.mapping import column
from models_catalog.catalogue.own.options import Given, Options
from models_catalog.errors import InputError
from models_catalog.models import Interactions
from models_catalog.progress import Progress
from models_catalog.ratings import Ratings
from models_catalog.tables import LINE, Kind, Table, read_blocks

MAX_VALUE = 1_000_000_000


@dataclass(frozen=True)
class InteractionsRead:
    ratings: Ratings
    # Rows about an item that is not in the table, and rows that repeat a user and an item.
    unknown: int = 0
    repeats: int = 0


def read_interactions(
    file: Given, options: Options, numbers: dict[str, int], progress: Progress
) -> InteractionsRead:
    """Of repeated ratings the last stands; counts and clicks add up. Users' ids are not kept."""
    if options.user == options.item:
        raise InputError(f"The users and the items of {file.name} cannot both be {options.user}.")
    columns = {"user": column(options.user, filled=True), "key": column(options.item, filled=True)}
    if options.value and options.kind != Interactions.CLICKS:
        if options.value in (options.user, options.item):
            raise InputError(f"{options.value} in {file.name} cannot hold both ids and values.")
        columns["value"] = column(options.value, Kind.NUMBER, filled=True)
    known = pl.DataFrame(
        {"key": list(numbers), "id": list(numbers.values())}, {"key": pl.String, "id": pl.Int32}
    )
    adds = options.kind != Interactions.RATINGS
    # These grow in place, where joining the blocks at the end would hold every row twice.
    users, items, values, unknown, example = bytearray(), bytearray(), bytearray(), 0, ""
    for block in read_blocks(file.path, list(columns.values()), file.name, progress=progress):
        frame = block.frame.select(LINE, **{role: c.name for role, c in columns.items()})
        frame = frame if "value" in columns else frame.with_columns(value=1.0)
        table = Table(file.name, frame)
        table.refuse(pl.col("value").abs() > MAX_VALUE, "{value:g} is too large.")
        if adds:
            table.refuse(pl.col("value") < 0, "{value:g} is not a count, as it is below 0.")
            frame = frame.filter(pl.col("value") > 0)
        matched = frame.join(known, on="key", maintain_order="left")
        unknown += frame.height - matched.height
        example = example or next(iter(frame["key"].head(1)), "")
        # A 64-bit hash stands for a user, so that memory does not grow with the ids' length.
        users += matched["user"].hash().to_numpy().tobytes()
        items += matched["id"].to_numpy().tobytes()
        values += matched["value"].cast(pl.Float32).to_numpy().tobytes()
    if not example:
        raise InputError(f"Every count in {file.name} is 0.")
    if not values:
        raise InputError(
            f"No row of {file.name} is about one of the items. Its {options.item} has ids such "
            f"as {example[:80]!r}, and the items' {options.id} has {known['key'][0]!r}."
        )
    hashes = np.frombuffer(users, np.int64)
    ratings = Ratings.from_triples(
        np.searchsorted(np.unique(hashes), hashes),
        np.frombuffer(items, np.int32),
        np.frombuffer(values, np.float32),
        known["id"].to_numpy(),
        add_repeats=adds,
    )
    return InteractionsRead(ratings, unknown, len(hashes) - len(ratings.values))
