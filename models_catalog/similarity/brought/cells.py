"""Cells that hold a list, as JSON, Python, NumPy, SQL or a spreadsheet writes one."""

import polars as pl

from models_catalog.tables import Table

OPENS, CLOSES = "[({", "])}"


def split(cells: pl.Expr) -> pl.Expr:
    """Cut each cell at the first of `|`, `;`, `,` and white space that it has."""
    inner = cells.str.strip_chars_start(OPENS).str.strip_chars_end(CLOSES).str.strip_chars()
    # NumPy 2 prints a list of its numbers as [np.int64(1), np.int64(2)].
    inner = inner.str.replace_all(r"np\.\w+\(([^)]*)\)?", "$1")
    parts = inner.str.extract_all(r"""'[^']*'|"[^"]*"|\S+""")
    for mark in ",;|":
        quoted_or_not = rf"""\s*(?:'[^']*'|"[^"]*"|[^{mark}]+)"""
        has_mark = inner.str.contains(mark, literal=True)
        parts = pl.when(has_mark).then(inner.str.extract_all(quoted_or_not)).otherwise(parts)
    return parts.list.eval(pl.element().str.strip_chars(" \t\r\n'\""))


def numbers(table: Table, column: str, heading: str) -> pl.Series:
    """A column of text that came out of lists, as finite numbers."""
    values = table.frame[column].cast(pl.Float64, strict=False)
    cause = f"{escaped(heading)} holds {{{column}!r:.60}}, which is not a number."
    table.refuse(~values.is_finite().fill_null(False), cause)
    return values


def escaped(heading: str) -> str:
    """Fit for a cause that `Table.refuse` fills in."""
    return heading.replace("{", "{{").replace("}", "}}")
