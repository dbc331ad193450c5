"""What every command shares. Commands import heavy libraries in `handle`, to keep --help quick."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from models_catalog.errors import InputError


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class LabCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--no-color", "--force-color"
    }  # fmt: skip
    requires_database = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.requires_database and needs_migrating():
            raise CommandError("The database is missing or outdated. Run `similarity-lab migrate`.")
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))
