"""Database rows as JSON Lines, which read the same from SQLite and from PostgreSQL."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor

BATCH = 5000
Table = type[models.Model]
Migration = tuple[str, str]


def applied_migrations() -> list[Migration]:
    """The newest applied migration of each app, which together name the schema."""
    loader = MigrationExecutor(connection).loader
    applied = loader.applied_migrations.keys() & loader.graph.nodes.keys()
    return sorted({app: (app, name) for app, name in sorted(applied)}.values())


def tables_at(migrations: list[Migration]) -> list[Table]:
    """The models as they stood at these migrations."""
    state = MigrationExecutor(connection).loader.project_state(migrations)
    return list(state.apps.get_models(include_auto_created=True))


def dump(table: Table, file: IO[bytes]) -> None:
    """Write the column names, then the rows, a batch to a line."""
    columns = [field.attname for field in table._meta.concrete_fields]
    rows = table._base_manager.values_list(*columns).iterator(BATCH)
    file.write(f"{json.dumps(columns)}\n".encode())
    while batch := list(islice(rows, BATCH)):
        file.write(f"{json.dumps(batch, default=_as_text)}\n".encode())


def load(table: Table, lines: Iterator[bytes]) -> None:
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in json.loads(next(lines))]
    for line in lines:
        table._base_manager.bulk_create(
            table(**{f.attname: f.to_python(value) for f, value in zip(fields, row, strict=True)})
            for row in json.loads(line)
        )


def empty(tables: Iterable[Table]) -> None:
    names = [table._meta.db_table for table in tables]
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), names, allow_cascade=True)
    )


def continue_numbering(tables: list[Table]) -> None:
    """Make new rows take ids after the loaded ones."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _as_text(value: Any) -> str:
    """The forms that each field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
