"""What every command shares. Commands import heavy libraries in `handle`, to keep --help quick."""

import json
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from models_catalog.encoding import reading_tables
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


def create_missing_database() -> None:
    """An outdated one is left alone: it may have no backup yet, and a server may be using it."""
    if not MigrationRecorder(connection).applied_migrations():
        call_command("migrate", verbosity=0)


class LabCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--no-color", "--force-color"
    }  # fmt: skip
    requires_database = True
    creates_database = True
    # Gives the command --encoding, which then holds for every table that it reads.
    reads_tables = False

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **options)
        if self.reads_tables:
            parser.add_argument(
                "--encoding",
                default="",
                metavar="NAME",
                help="the text's encoding, such as mac-roman or shift-jis (default: found)",
            )
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.requires_database and self.creates_database:
            create_missing_database()
        if self.requires_database and needs_migrating():
            raise CommandError("The database is missing or outdated. Run `similarity-lab migrate`.")
        remarks: list[str] = []
        try:
            with reading_tables(options.get("encoding", "")) as remarks:
                output = super().execute(*args, **options)
        except InputError as error:
            raise CommandError(after_kept(error, " ".join([error.for_shell, *remarks]))) from error
        for remark in remarks:
            (self.stderr if options.get("json") else self.stdout).write(remark)
        return output

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))
