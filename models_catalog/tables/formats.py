"""Parquet, JSON and workbooks as CSV, so that one set of rules reads every table's cells."""

import csv
import io
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any, TextIO
from zipfile import ZipFile

import polars as pl

from models_catalog.encoding import remark
from models_catalog.errors import InputError
from models_catalog.progress import Progress
from models_catalog.tables.decoding import BOM, lines_of
from models_catalog.tables.limits import check_rows, check_size, check_unpacked, error_at

# Stands for a line break inside a cell, so that a line's number is its row's.
CELL_BREAK = "\v"
PIECE_LENGTH = 1 << 20
PARQUET_CELLS_AT_ONCE = 500_000
# These two are held in memory: a JSON array whole, and a workbook's texts.
MAX_ARRAY_BYTES, MAX_WORKBOOK_BYTES = 64 * 1024**2, 512 * 1024**2
MAX_SHEET_ROWS, MAX_KEYS = 2**20, 10_000


def parquet_as_csv(file: IO[bytes], name: str, max_bytes: int) -> Iterator[bytes]:
    try:
        table = pl.scan_parquet(file)
        schema, height = table.collect_schema(), table.select(pl.len()).collect().item()
        check_rows(name, height)
        yield from _as_csv([schema.names()])
        width = sum(map(_most_values, table.head(100).collect()))
        step = max(100, PARQUET_CELLS_AT_ONCE // max(1, width))
        for start in range(0, height, step):
            cells = pl.DataFrame(map(_texts, table.slice(start, step).collect()))
            # A long text that Parquet stores once may fill every row.
            lengths = cells.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0)
            check_unpacked(name, sum(lengths), max_bytes)
            cells = cells.select(pl.all().str.replace_all(r"\r\n?|\n", CELL_BREAK))
            yield cells.write_csv(include_header=False).encode()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"{name} is a damaged or incomplete Parquet file.") from error


def _most_values(column: pl.Series) -> int:
    """In one cell, which may hold a whole vector."""
    return max([1, *(len(cell) for cell in column.to_list() if isinstance(cell, list))])


def _texts(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        texts = [None if cell is None else _as_json(cell) for cell in column.to_list()]
        return pl.Series(column.name, texts, pl.String)
    if column.dtype == pl.Binary:
        # Some writers store text as bytes. Other bytes, such as pictures, count as empty cells.
        try:
            return column.cast(pl.String)
        except pl.exceptions.PolarsError:
            return pl.Series(column.name, [None] * len(column), pl.String)
    return (column.to_physical() if column.dtype == pl.Duration else column).cast(pl.String)


def json_as_csv(text: TextIO, name: str, progress: Progress) -> Iterator[bytes]:
    """One object a line, or one array of objects. Any of them may bring a new key."""
    keys: dict[str, None] = {}
    for number, record in enumerate(_records(text, name)):
        if number % 100_000 == 0:
            progress("Finding the columns")
            check_rows(name, number)
        keys |= dict.fromkeys(record)
        if len(keys) > MAX_KEYS:
            raise InputError(f"{name} has over {MAX_KEYS:,} different keys, so it is not a table.")
    if not keys:
        raise InputError(f"{name} has no rows of data.")
    yield from _as_csv(chain([keys], (map(record.get, keys) for record in _records(text, name))))


def _records(text: TextIO, name: str) -> Iterator[dict[str, Any]]:
    text.seek(0)
    is_array = text.read(1000).lstrip(BOM).lstrip().startswith("[")
    text.seek(0)
    if is_array:
        check_size(f"As one JSON array, {name}", os.fstat(text.fileno()).st_size, MAX_ARRAY_BYTES)
        records = _parsed(text.read().lstrip(BOM), name, 1)
    else:
        lines = enumerate(lines_of(text, name, 1), 1)
        records = (_parsed(line.strip() or "{}", name, number) for number, line in lines)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise error_at(name, number, 'each row must be a JSON object, such as {"id": 1}.')
        yield record


def _parsed(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise error_at(
            name,
            first_line + getattr(error, "lineno", 1) - 1,
            "this is not a table in JSON. Write one whole object on each line, or one array of "
            "objects, with the columns' names as keys.",
        ) from error


def workbook_as_csv(file: IO[bytes], name: str, max_bytes: int) -> Iterator[bytes]:
    """The first visible sheet that holds anything, with each formula's stored result."""
    from openpyxl import load_workbook

    try:
        # ZipFile never yields more than a member's stated size.
        size = sum(member.file_size for member in ZipFile(file).infolist())
        check_size(f"Unpacked, {name}", size, min(max_bytes, MAX_WORKBOOK_BYTES))
        # It warns of styles and extensions that it drops, which no table needs.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = [s for s in book.worksheets if s.sheet_state == "visible" and _is_used(s)]
            if len(sheets) > 1:
                remark(f"Read only the sheet {sheets[0].title!r} of {name}, the first of several.")
            for sheet in sheets[:1]:
                yield from _as_csv(_rows(sheet))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        raise InputError(
            f"{name} is an archive, or a workbook that cannot be read. "
            "Give the table itself, as CSV or .xlsx."
        ) from error


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs state a sheet's size wrongly, which would cut it short.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number >= MAX_SHEET_ROWS:
            raise ValueError("More rows than a sheet can have.")
        yield row


def _is_used(sheet: Any) -> bool:
    return any(cell is not None for row in _rows(sheet) for cell in row)


def _as_csv(rows: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    piece = io.StringIO()
    writer = csv.writer(piece, lineterminator="\n")
    for row in rows:
        writer.writerow(map(_cell, row))
        if piece.tell() > PIECE_LENGTH:
            yield piece.getvalue().encode(errors="surrogatepass")
            piece.seek(0)
            piece.truncate()
    yield piece.getvalue().encode(errors="surrogatepass")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\n", CELL_BREAK)
    return _as_json(value) if isinstance(value, list | dict) else value


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
