from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Save the database and the data folder to one zip file. Safe while serving."
    # A mistyped data folder must not give an empty backup that looks like a good one.
    creates_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to create")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from similarity_lab.backup.archive import back_up

        with terminal_progress() as progress:
            back_up(file, progress)
        self.stdout.write(f"Saved {file}. It holds keys and platform ids, so keep it private.")
