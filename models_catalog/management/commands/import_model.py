from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Add a model from a file of its lists."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name", metavar="NAME", help="what to call it, such as my-model or tmdb"
        )
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="a table of movie_id,candidate_id or tmdbId,similarTmdbId, with rank or score",
        )

    def handle(self, *, name: str, file: Path, **options: Any) -> None:
        from models_catalog.similarity.importing import import_model

        with terminal_progress() as progress:
            summary = import_model(name, file, progress)
        self.stdout.write(str(summary))
