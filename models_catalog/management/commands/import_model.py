from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Add a model from a file of its lists or its vectors."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name", metavar="NAME", help="what to call it, such as my-model or tmdb"
        )
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="lists, as a table such as item_id,candidate_id,score or a TREC run; "
            "or vectors, as a table, an .npy file or an .npz file of ids and vectors",
        )
        parser.add_argument(
            "--ids", type=Path, metavar="FILE", help="the id of each row of an .npy file, in order"
        )

    def handle(self, *, name: str, file: Path, ids: Path | None, **options: Any) -> None:
        from models_catalog.similarity.importing import import_model

        with terminal_progress() as progress:
            summary = import_model(name, file, progress, ids=ids)
        self.stdout.write(str(summary))
