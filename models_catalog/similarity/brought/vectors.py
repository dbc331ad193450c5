"""Vectors from arrays or a table, as rows of unit length for the items of the catalogue."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.similarity.brought.arrays import StoredArray, open_arrays
from models_catalog.similarity.brought.cells import escaped, numbers, split
from models_catalog.similarity.brought.headings import Meaning, Vocabulary
from models_catalog.similarity.brought.items import Items
from models_catalog.similarity.brought.ranking import packed
from models_catalog.similarity.kernels import Array
from models_catalog.tables import LINE, Column, Kind, Table
from models_catalog.tables.batches import TableFile

# The catalogue's items times the numbers in a vector: 2 GB as they are kept.
MOST_VALUES = 500_000_000
MOST_IDS, MOST_ID_BYTES = 5_000_000, 256 << 20
Batches = Iterator[tuple[pl.Series, Array]]


def unit_vectors(
    name: str, batches: Iterable[tuple[pl.Series, Array]], items: Items
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The positions of the items that have a vector, and those vectors. An item's first counts."""
    units, seen = np.zeros((0, 0), np.float32), np.zeros(len(items), bool)
    for ids, block in batches:
        if not units.size:
            _check_width(name, block.shape[1], items)
            units = np.zeros((len(items), block.shape[1]), np.float32)
        vectors = block.astype(np.float64)
        largest = np.abs(vectors).max(axis=1)
        for id in ids.filter(~np.isfinite(largest)).head(1):
            raise InputError(f"{name}: the vector of {id} holds NaN or an infinity.")
        positions = items.positions(ids)
        usable = np.flatnonzero((positions >= 0) & (largest > 0))
        rows = usable[np.unique(positions[usable], return_index=True)[1]]
        rows = rows[~seen[positions[rows]]]
        items.left_out.unknown_rows += int((positions < 0).sum())
        items.left_out.zero_vectors += int((positions >= 0).sum()) - len(usable)
        items.left_out.duplicates += len(usable) - len(rows)
        # Scaled first, so that no square overflows or vanishes.
        scaled = vectors[rows] / largest[rows, None]
        units[positions[rows]] = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
        seen[positions[rows]] = True
    kept = np.flatnonzero(seen).astype(np.int32)
    return kept, packed(units, kept)


def _check_width(name: str, width: int, items: Items) -> None:
    if width < 2:
        raise InputError(f"{name} has one number a vector, and a cosine needs at least two.")
    if width * len(items) > MOST_VALUES:
        raise InputError(
            f"{name} has {width:,} numbers a vector. "
            f"For a catalogue of this size, the limit is {MOST_VALUES // len(items):,}."
        )


def table_vectors(file: TableFile, meaning: Meaning, items: Items) -> Batches:
    kind = Kind.TEXT if meaning.listed else Kind.NUMBER
    columns = {heading: Column(f"at{at}", kind) for at, heading in enumerate(meaning.dimensions)}
    width = 0
    for batch in file.batches({meaning.item: Column("item", items.kind), **columns}):
        if not meaning.listed:
            yield batch.frame["item"], batch.frame.drop(LINE, "item").to_numpy()
            continue
        rows = batch.frame.select(LINE, value=split(pl.col("at0")))
        lengths, heading = rows["value"].list.len(), meaning.dimensions[0]
        width = width or max(lengths[0], 1)
        cause = f"{escaped(heading)} does not hold {width:,} numbers, as the first does."
        Table(file.name, rows).refuse(lengths != width, cause)
        values = numbers(Table(file.name, rows.explode("value")), "value", heading)
        yield batch.frame["item"], values.to_numpy().reshape(-1, width)


def array_vectors(array: StoredArray, ids: pl.Series, ids_name: str) -> Batches:
    if len(array.shape) != 2 or min(array.shape) < 1 or array.dtype.kind not in "biuf":
        raise InputError(
            f"{array.name} must be a matrix of numbers, with a row for each id. "
            f"It has the shape {array.shape} and the type {array.dtype}."
        )
    if len(ids) != array.shape[0]:
        raise InputError(
            f"{array.name} has {array.shape[0]:,} rows and {ids_name} has {len(ids):,} ids, "
            f"starting with {str(ids[0])[:60]}. Each row needs its id, in the same order."
        )
    start = 0
    for block in array.blocks():
        yield ids.slice(start, len(block)), block
        start += len(block)


def array_ids(array: StoredArray) -> pl.Series:
    count = array.shape[0] if array.shape else 0
    if count < 1 or array.shape[1:] not in [(), (1,)] or array.dtype.kind not in "iufUS":
        raise InputError(f"{array.name} must be a list of ids, as whole numbers or text.")
    if count > MOST_IDS or count * array.dtype.itemsize > MOST_ID_BYTES:
        raise _too_many_ids(array.name)
    ids = pl.Series(array.read(count).tolist(), strict=False)
    if ids.dtype == pl.Binary:
        ids = pl.Series([id.decode() for id in ids])
    return ids.cast(pl.String).str.strip_chars().str.normalize("NFC")


def file_ids(file: TableFile, vocabulary: Vocabulary) -> tuple[pl.Series, bool]:
    """From an array, a table's id column or an id a line. Also tells whether they are TMDb's."""
    with open_arrays(file.path, file.name) as arrays:
        if arrays is not None:
            return array_ids(arrays.get("ids") or next(iter(arrays.values()))), False
    heading, by_tmdb_id = "", False
    # A file of bare ids has no header.
    with suppress(InputError):
        heading, by_tmdb_id = vocabulary.id_heading(file.headings(vocabulary.likely))
    parts, count = [], 0
    for batch in file.batches({heading: Column("text")}) if heading else file.lines():
        parts.append(batch.frame["text"])
        if (count := count + batch.frame.height) > MOST_IDS:
            raise _too_many_ids(file.name)
    return pl.concat(parts), by_tmdb_id


def _too_many_ids(name: str) -> InputError:
    return InputError(f"{name} is past the limit of {MOST_IDS:,} ids or {MOST_ID_BYTES >> 20} MB.")
