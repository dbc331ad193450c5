"""Cutting text into rows of cells, a block at a time, so that memory stays flat."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

import polars as pl

from models_catalog.tables.text import MAX_LINE_LENGTH, error_at, lines_of

LINE = "line"
# Whatever a row holds beyond the header's width.
SURPLUS = "surplus"
BLOCK_LENGTH = 4 << 20
QUOTED_BLOCK_ROWS = 50_000
UNIT_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str]
    # MovieLens's headerless files know no quoting: a quotation mark there is part of the title.
    quoted: bool = True


def row_blocks(
    file: TextIO, name: str, layout: Layout, positions: list[int], line: int
) -> Iterator[pl.DataFrame]:
    """Yield LINE, SURPLUS and the cells at `positions`, as text in columns "0", "1" and so on."""
    while block := file.read(BLOCK_LENGTH):
        rest_of_line = file.readline(MAX_LINE_LENGTH + 1)
        if len(rest_of_line) > MAX_LINE_LENGTH:
            raise error_at(name, line + block.count("\n"), "the line is too long for a table.")
        block += rest_of_line
        if layout.quoted and '"' in block:
            lines = chain(
                lines_of(io.StringIO(block), name, line),
                lines_of(file, name, line + block.count("\n")),
            )
            yield from _quoted_blocks(lines, name, layout, positions, line)
            return
        rows = _plain_block(block, layout, positions, line)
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
    return rows.select(*map(str, positions), SURPLUS).collect().with_row_index(LINE, line)


def _quoted_blocks(
    lines: Iterator[str], name: str, layout: Layout, positions: list[int], line: int
) -> Iterator[pl.DataFrame]:
    """Polars is faster, but cannot tell on which line a row starts or a quote is left open."""
    width = len(layout.header)
    schema = {LINE: pl.UInt32, **dict.fromkeys([*map(str, positions), SURPLUS], pl.String)}
    records = _records(lines, name, layout.separator, line)
    while rows := [
        (start, *[cells[at] if at < len(cells) else "" for at in positions], "".join(cells[width:]))
        for start, cells in islice(records, QUOTED_BLOCK_ROWS)
    ]:
        yield pl.DataFrame(dict(zip(schema, zip(*rows, strict=True), strict=True)), schema)


def _records(
    lines: Iterator[str], name: str, separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = first_line
    try:
        for cells in reader:
            yield start, cells
            start = first_line + reader.line_num
    except csv.Error as error:
        raise error_at(
            name,
            start,
            "a cell opens with a quotation mark but does not end with one. "
            'Put the whole cell in quotes, and write each quotation mark inside it twice ("").',
        ) from error
