from argparse import ArgumentParser
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Add plots, people, posters and other facts to the movies, from a table."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            metavar="FILE",
            help="a table with movieId, imdbId or tmdbId, and any of plot, cast, director, writer, "
            "mpaa, runtime, country, metascore, revenue, poster_url, oscar_nominations, oscar_wins",
        )

    def handle(self, *, file: str, **options: Any) -> None:
        from models_catalog.catalogue.metadata import import_metadata

        with terminal_progress() as progress:
            summary = import_metadata(file, progress)
        self.stdout.write(str(summary))
