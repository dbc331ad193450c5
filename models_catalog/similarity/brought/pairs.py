"""Every layout of lists, as batches of pairs.

A batch has `line`, `item` and `candidate`, and perhaps `model`, `rank`, `score` and `distance`.
"""

from collections.abc import Iterator

import polars as pl

from models_catalog.similarity.brought.cells import escaped, numbers, split
from models_catalog.similarity.brought.headings import Meaning
from models_catalog.similarity.brought.items import Items
from models_catalog.tables import LINE, Column, Kind, Table
from models_catalog.tables.batches import TableFile

TREC = (
    r"^(?P<item>\S+)\s+(?i:Q?0)\s+(?P<candidate>\S+)\s+\d+"
    r"\s+(?P<score>[-+.\deE]+)\s+(?P<model>\S+)$"
)


def trec_pairs(file: TableFile) -> Iterator[pl.DataFrame]:
    """Ranks are left unread, because TREC's own tools go by the scores."""
    for batch in file.lines():
        rows = batch.frame.select(LINE, pl.col("text").str.extract_groups(TREC).struct.unnest())
        table = Table(file.name, rows)
        table.refuse(pl.col("item").is_null(), "a run's lines read: id Q0 id rank score name.")
        yield rows.with_columns(numbers(table, "score", "the score"))


def table_pairs(file: TableFile, meaning: Meaning, items: Items) -> Iterator[pl.DataFrame]:
    is_wide = len(meaning.candidates) > 1
    fields = {"candidate": meaning.candidates, **meaning.measures}
    columns = {meaning.item: Column("item", items.kind)}
    if meaning.model:
        columns[meaning.model] = Column("model", allow_empty=True)
    for field, headings in fields.items():
        for place, heading in enumerate(headings):
            kind = Kind.NUMBER if field != "candidate" else Kind.TEXT if is_wide else items.kind
            is_list = heading in meaning.listed
            columns[heading] = Column(
                f"{field}{place}" if is_wide else field,
                Kind.TEXT if is_list else kind,
                allow_empty=is_wide or is_list,
            )
    for batch in file.batches(columns):
        if is_wide:
            yield _from_columns(batch, fields)
        elif meaning.listed:
            listed = {columns[heading].name: heading for heading in meaning.listed}
            yield _from_cells(batch, listed, items)
        else:
            yield batch.frame


def _from_columns(batch: Table, fields: dict[str, list[str]]) -> pl.DataFrame:
    spread = {field: pl.col(f"^{field}\\d+$") for field in fields}
    rows = batch.frame.select(
        pl.col(f"^({LINE}|item|model)$"),
        **{field: pl.concat_list(cells) for field, cells in spread.items()},
    )
    pairs = Table(batch.name, rows.explode(list(fields)).drop_nulls("candidate"))
    for field in fields:
        pairs.refuse(pl.col(field).is_null(), f"{{candidate}} has no {field}.")
    return pairs.frame


def _from_cells(batch: Table, listed: dict[str, str], items: Items) -> pl.DataFrame:
    parts = {field: split(pl.col(field)) for field in listed}
    if items.field == "key":
        # An owner's id may itself hold a space or a comma.
        whole = pl.col("candidate")
        is_id = pl.Series(items.find(batch.frame["candidate"]) >= 0)
        parts["candidate"] = pl.when(is_id).then(pl.concat_list(whole)).otherwise(split(whole))
    rows = Table(batch.name, batch.frame.with_columns(**parts))
    lengths = {field: pl.col(field).list.len().fill_null(0) for field in listed}
    for field, heading in listed.items():
        cause = f"{escaped(heading)} and {escaped(listed['candidate'])} differ in length."
        rows.refuse(lengths[field] != lengths["candidate"], cause)
    filled = rows.frame.filter(lengths["candidate"] > 0)
    pairs = Table(batch.name, filled.explode(list(listed)).filter(pl.col("candidate") != ""))
    pairs.refuse(
        pl.col("candidate").str.contains(r"^[\[({]|[\])}]$")
        & pl.Series(items.find(pairs.frame["candidate"]) < 0),
        "a list holds more than ids. Put the scores in a column of their own, named scores.",
    )
    return pairs.frame.with_columns(
        numbers(pairs, field, heading) for field, heading in listed.items() if field != "candidate"
    )
