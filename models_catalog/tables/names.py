"""Several names in one cell, such as a cast or a movie's genres."""

import ast
import json
import re
from typing import Any

import polars as pl

from models_catalog.tables.limits import error_at
from models_catalog.tables.reader import LINE, Table

# Not the comma in "Downey, Jr.".
COMMA = re.compile(r"[,;](?!\s*(?:[JS]r|I{2,3}|IV)\b)")
WRITTEN_BY_A_PROGRAM = re.compile(r"""\[\s*['"{]""")
# NumPy prints a list without commas, and Python would read its names as one.
NUMPY_GAP = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?""")


def names_in(table: Table, column: str) -> pl.Series:
    """The column as lists of distinct names, which are null where a cell names none.

    Names are joined by "|" or else by commas, or are a JSON or Python list of texts or of
    objects with a "name".
    """
    lists = []
    for line, cell in table.frame.select(LINE, column).iter_rows():
        try:
            names = map(str.strip, _split(cell or ""))
        except (ValueError, SyntaxError, KeyError, TypeError, RecursionError, MemoryError) as error:
            cause = f"{column} is {cell[:60]!r}, which is not a whole list of names."
            raise error_at(table.name, line, cause) from error
        lists.append(list(dict.fromkeys(filter(None, names))) or None)
    return pl.Series(column, lists, pl.List(pl.String))


def _split(cell: str) -> list[str]:
    if WRITTEN_BY_A_PROGRAM.match(cell):
        entries = (entry["name"] if isinstance(entry, dict) else entry for entry in _list(cell))
        return [str(entry).encode().decode() for entry in entries if entry is not None]
    if re.fullmatch(r"\[[^][]*\]", cell):
        cell = cell[1:-1]
    return cell.split("|") if "|" in cell else COMMA.split(cell)


def _list(cell: str) -> Any:
    try:
        return json.loads(cell)
    except ValueError:
        return ast.literal_eval(NUMPY_GAP.sub(lambda text: text[1] + "," * bool(text[2]), cell))
