"""Writing many rows while people label.

The ORM's bulk methods spend seconds building SQL inside the transaction, which on SQLite holds up
every answer. Here rows are prepared beforehand, and one statement is run over them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection, models


def prepare(values: Iterable[Any]) -> list[Any]:
    """A row as the database takes it, with lists and dictionaries as JSON."""
    return [json.dumps(value) if isinstance(value, list | dict) else value for value in values]


def upsert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    key: Sequence[str],
    update: Sequence[str],
    fixed: Mapping[str, Any] | None = None,
) -> None:
    """Insert prepared rows. Where one with the same `key` exists, change only `update`.

    `fixed` holds our own constants for further columns, never users' values. They are written into
    the statement, as binding them for every row would double the time.
    """
    quote, fixed = connection.ops.quote_name, fixed or {}
    constants = map(connection.schema_editor().quote_value, prepare(fixed.values()))
    _run(
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, [*columns, *fixed]))}) "
        f"VALUES ({', '.join([*['%s'] * len(columns), *constants])}) "
        f"ON CONFLICT ({', '.join(map(quote, key))}) DO UPDATE "
        f"SET {', '.join(f'{column} = excluded.{column}' for column in map(quote, update))}",
        rows,
    )


def update_by_id(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Set `columns` from prepared rows, each of which ends with its id."""
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    _run(f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", rows)


def _run(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
