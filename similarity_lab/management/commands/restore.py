from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Load a backup into an empty data folder and database, SQLite or PostgreSQL."
    requires_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip file made by `backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from similarity_lab.backup.archive import restore

        with terminal_progress() as progress:
            restore(file, progress)
        self.stdout.write(f"Restored {file} into {settings.DATA_DIR}.")
