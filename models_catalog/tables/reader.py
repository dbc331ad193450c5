"""From a file to a typed frame whose rows know their lines."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import polars as pl

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.tables.cells import (
    TWO_WAYS,
    may_group_thousands,
    read_leniently,
    read_plainly,
    tidy,
)
from models_catalog.tables.columns import Column, Kind
from models_catalog.tables.decoding import FIX
from models_catalog.tables.header import read_header
from models_catalog.tables.limits import MAX_CELL_LENGTH, MAX_FILE_BYTES, check_rows, error_at
from models_catalog.tables.rows import LINE, SURPLUS_CELLS, Layout, row_blocks
from models_catalog.tables.text import Converted, open_text, share_read
from models_catalog.tables.widths import Widths


@dataclass(frozen=True)
class Table:
    name: str
    frame: pl.DataFrame

    def __contains__(self, column: str) -> bool:
        return column in self.frame.columns

    def refuse(self, where: pl.Expr | pl.Series, cause: str) -> None:
        """Raise an InputError for the first row where `where` holds, if there is one.

        `cause` may quote that row's values by column name: "the rank {rank} is below 1."
        """
        for row in self.frame.filter(where).head(1).iter_rows(named=True):
            raise error_at(self.name, row[LINE], cause.format_map(row))


def read_table(
    path: Path | str,
    columns: Sequence[Column],
    *,
    name: str | None = None,
    layout: Layout | None = None,
    max_bytes: int = MAX_FILE_BYTES,
    progress: Progress = silent,
) -> Table:
    """Read a table as people save it, or raise an InputError that names file, line and cause.

        table = read_table(path, [
            Column("movie_id", Kind.ID, aliases=("item",)),
            Column("rank", Kind.INTEGER, required=False),
        ])
        if "rank" in table:
            table.refuse(pl.col("rank") < 1, "the rank {rank} is below 1.")
        table.frame  # line, movie_id and, if the file has it, rank

    The frame has at least one row, in the file's order. It holds `line`, where the row starts in
    the file, and those of `columns` that the file has. Other columns, timestamps among them, are
    never read, so their spelling cannot matter. TEXT is a trimmed String, INTEGER an Int64, ID and
    IMDB_ID an Int32, NUMBER a finite Float64, and USER an Int64 for any id, text included. Where a
    cell may be empty, it is null, as are `NA` and the like. Duplicates are the caller's to count.
    For a choice of columns ("any one id"), make each optional and ask `in table`.

    The format (CSV, Parquet, JSON Lines or .xlsx, gzipped or not), the separator, the encoding
    and the header's row are found, empty rows and repeats of the header are skipped, and `862.0`,
    `3,5` and `1,234,567` are numbers. `name` is what errors call the file, such as an upload's own
    name. `layout` is for files without a header.
    """
    name = name or str(path)
    blocks = read_blocks(path, columns, name, layout, max_bytes, progress)
    return Table(name, pl.concat([block.frame for block in blocks]))


def read_blocks(
    path: Path | str,
    columns: Sequence[Column],
    name: str,
    layout: Layout | None = None,
    max_bytes: int = MAX_FILE_BYTES,
    progress: Progress = silent,
) -> Iterator[Table]:
    """As `read_table`, a few megabytes at a time, for tables too large to hold twice."""
    with read_errors(name), open_text(Path(path), name, max_bytes, progress) as file:
        yield from blocks_in(file, columns, name, layout, progress)


def blocks_in(
    file: TextIO, columns: Sequence[Column], name: str, layout: Layout | None, progress: Progress
) -> Iterator[Table]:
    count = 0
    layout, line = (layout, 0) if layout else read_header(file, name, columns)
    found = {c: at for c in columns for at in c.positions_in(layout.header)}
    widths = Widths(name, layout.separator)
    for rows in row_blocks(file, name, layout, sorted(set(found.values())), line + 1):
        progress(f"Reading {Path(name).name}", *share_read(file))
        if isinstance(file, Converted) and layout.separator == ",":
            # Its cells cannot have shifted: what lies beyond the header is a side note.
            rows = rows.with_columns(pl.lit(0).alias(SURPLUS_CELLS))
        frame = _typed(Table(name, rows), found, layout, widths)
        count += frame.height
        check_rows(name, count)
        yield Table(name, frame)
    widths.finish()
    if not count:
        raise InputError(f"{name} has no rows of data.")


@contextmanager
def read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"{name} is cut short, or in another encoding.", **FIX) from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error


def _typed(rows: Table, found: dict[Column, int], layout: Layout, widths: Widths) -> pl.DataFrame:
    frame = rows.frame
    widths.check_surplus(frame)
    for at in (at for c, at in found.items() if c.may_count and layout.separator != ","):
        for line, cell in frame.filter(may_group_thousands(frame[str(at)]))[LINE, str(at)].rows()[
            :1
        ]:
            raise error_at(rows.name, line, _two_ways(layout.header[at], cell))
    plain = {c.name: read_plainly(frame[str(at)], c.kind) for c, at in found.items()}
    if all(values is not None for values in plain.values()):
        widths.check_alike(frame)
        return frame.select(LINE, **plain)

    cells = (tidy(frame[str(at)], c).alias(c.name) for c, at in found.items())
    empty = pl.all_horizontal(pl.col(c.name).is_null() for c in found)
    heading = pl.all_horizontal(pl.col(c.name).eq_missing(layout.header[found[c]]) for c in found)
    frame = frame.select(LINE, SURPLUS_CELLS, *cells).filter(~empty & ~heading)
    widths.check_alike(frame)
    rows = Table(rows.name, frame.drop(SURPLUS_CELLS))
    return rows.frame.with_columns(
        _values(rows, column, layout.header[at], layout.separator).alias(column.name)
        for column, at in found.items()
    )


def _two_ways(heading: str, cell: str) -> str:
    return f"{heading} is {cell!r}, which can be read two ways. Write it more plainly."


def _values(rows: Table, column: Column, heading: str, separator: str) -> pl.Series:
    cells = rows.frame[column.name]
    too_long = cells.str.len_chars() > MAX_CELL_LENGTH
    rows.refuse(too_long, f"{column.name} is longer than {MAX_CELL_LENGTH:,} characters.")
    if (values := read_plainly(cells, column.kind)) is not None:
        return values
    values = read_leniently(cells, column.kind, separator)
    unread = values.is_null() & (cells.is_not_null() | column.must_be_filled)
    for line, cell in rows.frame.filter(unread).select(LINE, column.name).head(1).iter_rows():
        if cell is None:
            raise error_at(rows.name, line, f"{heading} is empty.")
        cause = f"{heading} is {cell[:60]!r}, which is not {column.kind.value}."
        if re.match(TWO_WAYS, cell):
            cause = _two_ways(heading, cell)
        elif column.kind is Kind.ID and re.fullmatch(r"(?i)tt\d{1,10}", cell):
            cause = (
                f"{heading} is {cell!r}, which is an IMDb id. In a metadata file, name the column "
                "imdbId. Elsewhere, look up the movies' ids in MovieLens's links.csv."
            )
        raise error_at(rows.name, line, cause)
    return values
