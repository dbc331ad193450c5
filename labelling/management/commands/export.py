from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from labelling.judges.pairs import FILE_NAME, write_pairs
from labelling.models import Study
from labelling.results.export.contents import FORMATS, PARTS, Contents, split_names
from models_catalog.command import LabCommand, whole_number
from models_catalog.errors import InputError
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
        parser.add_argument(
            "--to-judge",
            action="store_true",
            help=f"write only {FILE_NAME}: every pooled pair, for a machine judge to answer",
        )
        parser.add_argument(
            "--movies",
            type=whole_number(1),
            metavar="N",
            help="with --to-judge, only the pairs of the N best-known movies",
        )

    def handle(self, *, slug: str, folder: Path, **options: Any) -> None:
        from labelling.results.export.folder import export_to_folder

        if options["to_judge"]:
            if options["only"] or options["format"]:
                raise InputError("--to-judge writes one CSV file. Leave out --only and --format.")
            path = write_pairs(Study.objects.named(slug), folder, options["movies"])
            self.stdout.write(f"Wrote {path}. Fill in its answers, then import it with --machine.")
            return
        if options["movies"]:
            raise InputError("--movies limits the pairs to judge. Add --to-judge.")
        contents = Contents.of(Study.objects.named(slug), options["tmdb_lists"])
        contents = contents.choose(split_names(options["only"]), split_names(options["format"]))
        with terminal_progress() as progress:
            manifest = export_to_folder(contents, folder, progress)
        marks = f" ({', '.join(manifest.marks)})" if manifest.marks else ""
        self.stdout.write(f"Exported {slug}{marks} to {folder}: {len(manifest.names)} files.")
