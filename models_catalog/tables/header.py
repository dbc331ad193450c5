"""Finding a table's header, under any title rows, and with it the separator."""

import csv
from collections.abc import Sequence
from itertools import islice
from typing import TextIO

from models_catalog.errors import InputError
from models_catalog.tables.columns import Column
from models_catalog.tables.decoding import lines_of
from models_catalog.tables.limits import error_at
from models_catalog.tables.rows import Layout
from models_catalog.tables.text import Converted

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50
MAX_HEADER_LENGTH = 100_000


def read_header(file: TextIO, name: str, columns: Sequence[Column]) -> tuple[Layout, int]:
    """Return the layout and the header's line number, leaving the file just below that line."""
    is_added = isinstance(file, Converted) and file.header_is_added
    lines = list(islice(lines_of(file, name, 1), 1 if is_added else HEADER_WITHIN_LINES))
    if lines and len(lines[0]) > MAX_HEADER_LENGTH:
        raise error_at(name, 1, f"the line is longer than {MAX_HEADER_LENGTH:,} characters.")
    readings = [
        (Layout(separator, _split(line, separator)), number)
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        if line.strip() and len(line) <= MAX_HEADER_LENGTH
    ]
    if not readings:
        raise InputError(f"{name} is empty.")

    def fit(reading: tuple[Layout, int]) -> tuple[int, int]:
        found = [column for column in columns if column.positions_in(reading[0].header)]
        return sum(column.required for column in found), len(found)

    layout, number = best = max(readings, key=fit)
    if not any(fit(best)):
        wanted = [column for column in columns if column.required] or columns
        if is_added:
            has = ", ".join(layout.header)[:200]
            raise InputError(f"{name} has none of the columns {_listed(wanted)}. It has: {has}.")
        raise InputError(
            f"{name} has no header row. It starts with {lines[number - 1].strip()[:80]!r}; "
            f"add a first row that names the columns: {_listed(wanted)}."
        )
    _check(layout.header, columns, name, number)
    file.seek(0)
    for _ in range(number):
        file.readline()
    return layout, 0 if is_added else number


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _check(header: list[str], columns: Sequence[Column], name: str, line: int) -> None:
    missing = [column for column in columns if column.required and not column.positions_in(header)]
    if missing:
        found = ", ".join(header)[:200]
        raise error_at(
            name, line, f"no column is named {_listed(missing)}. The header has: {found}."
        )
    for column in columns:
        if len(column.positions_in(header)) > 1:
            raise error_at(name, line, f"two columns are named {column.name}. Remove one.")


def _listed(columns: Sequence[Column]) -> str:
    return ", ".join(column.name for column in columns)
