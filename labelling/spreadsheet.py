"""Text that a spreadsheet would not keep as text. A leading apostrophe stops that."""

import csv
import io
import re
from collections.abc import Iterable

# Where Excel splits at semicolons or tabs, a formula may also start in the middle of our cell.
FORMULA = r'(^|[;\t\r\n])([\s"]*[=+\-@＝＋－＠]|^[\t\r])'
# Titles such as 11:14, 9/11 and 007, which Excel would turn into a time, a date or 7.
CONVERTED = r"^(0\d+|\d{12,}|\d+([-/:.,eE]\d+)+|\d+%)$"


def spreadsheet_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With no cell that runs as a formula, and the byte order mark that Excel needs for accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_defused, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _defused(cell: object) -> object:
    return re.sub(FORMULA, r"\1'\2", cell) if isinstance(cell, str) else cell
