from argparse import ArgumentParser
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Import the movies and ratings of a MovieLens release."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source",
            metavar="SOURCE",
            help="a zip, a folder, or a release to download, such as ml-latest-small or ml-20m",
        )

    def handle(self, *, source: str, **options: Any) -> None:
        from models_catalog.catalogue.movielens import import_movielens

        with terminal_progress() as progress:
            summary = import_movielens(source, progress)
        self.stdout.write(str(summary))
