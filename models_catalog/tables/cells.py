"""Reading cells as text or numbers, however a spreadsheet or a person spelt them."""

import polars as pl

from models_catalog.tables.columns import Column, Kind
from models_catalog.tables.formats import CELL_BREAK

MAX_ID = 2**31 - 1
# Beyond this, floats no longer hold every whole number.
MAX_EXACT = 2**53
TYPES = {
    Kind.TEXT: pl.String,
    Kind.INTEGER: pl.Int64,
    Kind.ID: pl.Int32,
    Kind.IMDB_ID: pl.Int32,
    Kind.NUMBER: pl.Float64,
    Kind.USER: pl.Int64,
}
UNKNOWN = ["na", "n/a", "#n/a", "nan", "null", "\\n", "-"]
# 1.234 and 1,234: the mark may group thousands or start the decimals.
TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
# What a spreadsheet leaves of a long id, which may then be several users'.
ROUNDED = r"^\d([.,]\d+)?[eE]\+\d+$"


def read_plainly(cells: pl.Series, kind: Kind) -> pl.Series | None:
    """The quick way, for numbers that are all present and written as programs write them."""
    if kind is Kind.TEXT:
        return None
    values = cells.cast(TYPES[kind], strict=False)
    return values if not values.has_nulls() and _in_range(values, kind).all() else None


def may_group_thousands(cells: pl.Series) -> pl.Series:
    """Marks cells such as 1.200 beside whole numbers, unless another cell shows its decimals."""
    marked, doubtful = cells.str.contains("[.,]"), cells.str.contains(TWO_WAYS)
    return doubtful & ((marked == doubtful).all() and not marked.all())


def tidy(cells: pl.Series, column: Column) -> pl.Series:
    """Trim the cells, and make the empty ones null."""
    cells = cells.str.replace_all("\0", "", literal=True).str.strip_chars()
    if column.unit:
        cells = cells.str.replace(rf"(?i)(\d)\s*(?:{column.unit})$", "${1}")
    empty = [""] if column.must_be_filled else ["", *UNKNOWN]
    return cells.set(cells.str.to_lowercase().is_in(empty).fill_null(False), None)


def read_leniently(cells: pl.Series, kind: Kind, separator: str) -> pl.Series:
    """Read tidy cells; those that are not of the kind, or could mean two things, become null."""
    if kind is Kind.TEXT:
        return cells.str.replace_all(CELL_BREAK, "\n", literal=True).str.normalize("NFC")
    if kind is Kind.USER:
        return _as_users(cells, separator)
    cells = cells.str.normalize("NFKC").str.replace_all(r"^=|[\"'’$€£]", "").str.strip_chars()
    if kind is Kind.IMDB_ID:
        cells = cells.str.replace(r"(?i)^tt", "")
    cells = cells.str.replace("−", "-").str.replace_all(r"\s(\d{3})", "${1}")
    point, comma = _as_floats(cells, ".", ","), _as_floats(cells, ",", ".")
    if kind is not Kind.NUMBER:
        point, comma = (_only(values, values % 1 == 0) for values in (point, comma))
    # Cells that can be read only one way tell how to read the others.
    shows_point = (point.is_not_null() & comma.is_null()).any()
    shows_comma = (comma.is_not_null() & point.is_null()).any()
    values = point.fill_null(comma)
    if shows_comma and not shows_point:
        values = comma
    elif shows_comma == shows_point and separator != ",":
        if kind is Kind.NUMBER and separator == ";":
            values = cells.str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(values)
        else:
            values = _only(values, (point == comma).fill_null(True))
    return _only(values, _in_range(values, kind)).cast(TYPES[kind])


def _as_users(cells: pl.Series, separator: str) -> pl.Series:
    """Whole numbers stay themselves. Other ids only tell users apart, so a hash serves for each."""
    distinct = cells.unique().drop_nulls()
    spelt = read_leniently(distinct, Kind.INTEGER, separator)
    spelt = _only(spelt, ~distinct.str.contains(r"[eE]\d"))  # 12e3 is hexadecimal.
    hashes = -(distinct.str.normalize("NFC").hash() // 2).cast(pl.Int64) - 1
    hashes = _only(hashes, ~distinct.str.contains(f"{ROUNDED}|{TWO_WAYS}"))
    digits = distinct.str.replace(r"\.0$", "").cast(pl.Int64, strict=False)
    users = digits.fill_null(spelt).fill_null(hashes)
    return cells.replace_strict(distinct, users, default=None, return_dtype=pl.Int64)


def _as_floats(cells: pl.Series, decimal: str, group: str) -> pl.Series:
    shape = rf"^[-+]?(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?([eE][-+]?\d+)?$"
    plain = cells.str.replace_all(group, "", literal=True).str.replace(decimal, ".", literal=True)
    return _only(plain.cast(pl.Float64, strict=False), cells.str.contains(shape))


def _in_range(values: pl.Series, kind: Kind) -> pl.Series:
    if kind in (Kind.NUMBER, Kind.USER):
        return values.is_finite()
    return values.is_between(*((-MAX_EXACT, MAX_EXACT) if kind is Kind.INTEGER else (0, MAX_ID)))


def _only(values: pl.Series, keep: pl.Series) -> pl.Series:
    return pl.select(pl.when(keep).then(values)).to_series()
