"""Catching a row whose cells have shifted, because one of them holds the separator."""

import polars as pl

from models_catalog.tables.limits import error_at
from models_catalog.tables.rows import LINE, SURPLUS, SURPLUS_CELLS


class Widths:
    """Rows may outrun the header only by empty cells, and only if they all do so alike."""

    def __init__(self, name: str, separator: str) -> None:
        self._name, self._separator = name, separator
        self._first_line = self._usual = self._rows = 0

    def check_surplus(self, rows: pl.DataFrame) -> None:
        if rows[SURPLUS_CELLS].sum():
            for line in rows.filter(pl.col(SURPLUS).str.strip_chars() != "")[LINE].head(1):
                self._refuse(line)

    def check_alike(self, rows: pl.DataFrame) -> None:
        """Takes each block's rows of data in turn, without empty rows and repeated headers."""
        widths = rows.select(LINE, SURPLUS_CELLS)
        if widths.height and not self._rows:
            self._first_line, self._usual = widths.row(0)
        self._rows += widths.height
        for line, cells in widths.filter(pl.col(SURPLUS_CELLS) != self._usual).head(1).iter_rows():
            self._refuse(line if cells > self._usual else self._first_line)

    def finish(self) -> None:
        # One row alone does not show that a last separator is the file's habit.
        if self._usual and self._rows == 1:
            self._refuse(self._first_line)

    def _refuse(self, line: int) -> None:
        raise error_at(
            self._name,
            line,
            "the row has more cells than the header. Put quotes around any cell that contains "
            f"{self._separator!r}, or remove a stray one from the row's end.",
        )
