"""Reading whole columns into arrays.

The database joins each column into one string. That is several times faster than fetching rows,
and leaves the interpreter free to serve answers meanwhile.
"""

from typing import Any

import numpy as np
from django.db.models import Aggregate, Case, F, Func, QuerySet, TextField, When

from labelling.analysis.stats.counts import Array


class _Portable(Func):
    postgresql: str

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template=self.postgresql, **context)


class _Joined(_Portable, Aggregate):
    template = "GROUP_CONCAT(%(expressions)s, ' ')"
    postgresql = "STRING_AGG((%(expressions)s)::text, ' ')"
    output_field = TextField()


class Hex(_Portable):
    template = "HEX(%(expressions)s)"
    postgresql = "ENCODE(%(expressions)s, 'hex')"


class Milliseconds(_Portable):
    """Since 1970, or 0 for null."""

    template = "COALESCE(CAST((JULIANDAY(%(expressions)s) - 2440587.5) * 864e5 + 0.5 AS INT), 0)"
    postgresql = "COALESCE((EXTRACT(EPOCH FROM %(expressions)s) * 1000)::bigint, 0)"


def position_in(field: str, values: list[str]) -> Case:
    """The field's position in `values`, or their number if it is none of them."""
    cases = (When(**{field: value}, then=number) for number, value in enumerate(values))
    return Case(*cases, default=len(values))


def read_columns(rows: QuerySet[Any], **columns: F | Func | Case) -> dict[str, Array]:
    """Integer columns, all in the same row order. A `Hex` column gives its bytes end to end."""
    texts = rows.aggregate(**{f"all_{name}": _Joined(column) for name, column in columns.items()})
    return {
        name: _parse(text or "", isinstance(column, Hex))
        for (name, column), text in zip(columns.items(), texts.values(), strict=True)
    }


def _parse(text: str, is_hex: bool) -> Array:
    if is_hex:
        return np.frombuffer(bytes.fromhex(text), np.uint8)
    return np.fromstring(text, np.int64, sep=" ")
