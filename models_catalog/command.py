"""What every command shares. Commands import heavy libraries in `handle`, to keep --help quick."""

import json
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from models_catalog.errors import InputError, after_kept


def whole_number(least: int, most: int = 2**32 - 1) -> Callable[[str], int]:
    """An option's type. The default bound is that of a random seed."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"must be a whole number from {least} to {most:,}")
        return int(text)

    return parse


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
            raise CommandError(after_kept(error, error.for_shell)) from error

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))
