from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from labelling.models import Study
from labelling.results.export.contents import FORMATS, PARTS, Contents, split_names
from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Write a study's answers, report and data card to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the study")
        parser.add_argument(
            "folder", type=Path, metavar="FOLDER", help="an earlier export in it is replaced whole"
        )
        parser.add_argument(
            "--only", default="", metavar="A,B", help=f"any of {', '.join(PARTS)} (default: all)"
        )
        parser.add_argument(
            "--format",
            default="",
            metavar="A,B",
            help=f"any of {', '.join(FORMATS)}; without --only, just the tables are written",
        )
        parser.add_argument(
            "--tmdb-lists",
            action="store_true",
            help="include the ranks and runs of TMDb's models, if you have TMDb's permission",
        )

    def handle(self, *, slug: str, folder: Path, **options: Any) -> None:
        from labelling.results.export.folder import export_to_folder

        contents = Contents.of(Study.objects.named(slug), options["tmdb_lists"])
        contents = contents.choose(split_names(options["only"]), split_names(options["format"]))
        with terminal_progress() as progress:
            manifest = export_to_folder(contents, folder, progress)
        marks = f" ({', '.join(manifest.marks)})" if manifest.marks else ""
        self.stdout.write(f"Exported {slug}{marks} to {folder}: {len(manifest.names)} files.")
