"""Cutting text into rows of cells, a block at a time, so that memory stays flat."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

import polars as pl

from models_catalog.tables.decoding import BOM, check_decoded, lines_of
from models_catalog.tables.limits import MAX_LINE_LENGTH, error_at

LINE = "line"
# What a row holds beyond the header's width, and in how many cells.
SURPLUS, SURPLUS_CELLS = "surplus", "surplus_cells"
BLOCK_LENGTH = 4 << 20
QUOTED_BLOCK_ROWS = 50_000
UNIT_SEPARATOR = "\x1f"
OPEN_QUOTE = (
    "a cell opens with a quotation mark but does not end with one. "
    'Put the whole cell in quotes, and write each quotation mark inside it twice ("").'
)

csv.field_size_limit(MAX_LINE_LENGTH)


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str]
    # MovieLens's headerless files know no quoting: a quotation mark there is part of the title.
    quoted: bool = True


def row_blocks(
    file: TextIO, name: str, layout: Layout, positions: list[int], line: int
) -> Iterator[pl.DataFrame]:
    """Yield LINE, the surplus and the cells at `positions`, as text in columns "0", "1", …."""
    while block := file.read(BLOCK_LENGTH):
        rest_of_line = file.readline(MAX_LINE_LENGTH + 1)
        if len(rest_of_line) > MAX_LINE_LENGTH:
            raise error_at(name, line + block.count("\n"), "the line is too long for a table.")
        block += rest_of_line
        check_decoded(block, file, name, line)
        if layout.quoted and '"' in block:
            lines = chain(
                lines_of(io.StringIO(block), name, line),
                lines_of(file, name, line + block.count("\n")),
            )
            yield from _quoted_blocks(lines, name, layout, positions, line)
            return
        rows = _plain_block(block.replace(BOM, ""), layout, positions, line)
        line += rows.height
        yield rows


def _plain_block(block: str, layout: Layout, positions: list[int], line: int) -> pl.DataFrame:
    separator = layout.separator
    if len(separator) > 1:
        block, separator = block.replace(separator, UNIT_SEPARATOR), UNIT_SEPARATOR
    names = [*map(str, range(len(layout.header))), SURPLUS]
    # A header of our own gives polars the width, and keeps it from skipping leading empty lines.
    rows = pl.scan_csv(
        f"{separator.join(names)}\n{block}".encode(),
        separator=separator,
        quote_char=None,
        infer_schema=False,
        truncate_ragged_lines=True,
    )
    frame = rows.select(*map(str, positions), SURPLUS).collect().with_row_index(LINE, line)
    # Polars reads an empty cell like a missing one. Only a block that has some needs a second look.
    mark = pl.escape_regex(separator)
    empty = block.endswith(separator) or pl.Series([block]).str.contains(f"{mark}[{mark}\n]")[0]
    if not empty and frame[SURPLUS].null_count() == frame.height:
        return frame.with_columns(pl.lit(0, pl.UInt32).alias(SURPLUS_CELLS))
    lines = pl.Series(block.split("\n")[: frame.height], dtype=pl.String)
    beyond = lines.str.split(separator).list.slice(len(layout.header))
    return frame.with_columns(**{SURPLUS: beyond.list.join(""), SURPLUS_CELLS: beyond.list.len()})


def _quoted_blocks(
    lines: Iterator[str], name: str, layout: Layout, positions: list[int], line: int
) -> Iterator[pl.DataFrame]:
    """Polars is faster, but cannot tell on which line a row starts or a quote is left open."""
    width = len(layout.header)
    texts = dict.fromkeys([*map(str, positions), SURPLUS], pl.String)
    schema = {LINE: pl.UInt32, **texts, SURPLUS_CELLS: pl.UInt32}
    records = _records(lines, name, layout.separator, line)
    while rows := [
        (
            start,
            *[cells[at] if at < len(cells) else "" for at in positions],
            "".join(cells[width:]),
            len(cells[width:]),
        )
        for start, cells in _one_block(records)
    ]:
        yield pl.DataFrame(dict(zip(schema, zip(*rows, strict=True), strict=True)), schema)


def _one_block(records: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Fewer rows where they are long, as those that hold a vector are."""
    length = 0
    for record in islice(records, QUOTED_BLOCK_ROWS):
        yield record
        if (length := length + sum(map(len, record[1]))) > BLOCK_LENGTH:
            return


def _records(
    lines: Iterator[str], name: str, separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    start, taken, put_back = first_line, list[str](), list[str]()

    def take() -> Iterator[str]:
        while line := put_back.pop() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                take(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield start, cells
                start += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if separator != "\t":
                raise error_at(name, start, OPEN_QUOTE) from error
        # Many programs write tabs without quoting, so there the mark is part of the text.
        yield start, taken[0].rstrip("\n").split(separator)
        start += 1
        put_back += reversed(taken[1:])
        taken.clear()
