from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from labelling.models import Study
from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Add answers that were collected elsewhere to a study. Safe to repeat."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the study")
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="a table of participant,movie_id,candidate_id,answer",
        )
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--machine",
            metavar="NAME",
            help="the file holds this machine judge's answers or probabilities, and needs no "
            "participant column; without this, whoever answered counts as a person",
        )
        source.add_argument(
            "--sampling",
            choices=["unknown", "uniform"],
            default="unknown",
            help="uniform declares that every pair in this study's pooled lists had the same "
            "chance of being asked, so that the answers may decide (default: unknown)",
        )

    def handle(self, *, slug: str, file: Path, sampling: str, **options: Any) -> None:
        from labelling.judges.importing import import_predictions
        from labelling.labels.importing import import_labels

        study = Study.objects.named(slug)
        with terminal_progress() as progress:
            summary = (
                import_labels(study, file, progress, uniform=sampling == "uniform")
                if options["machine"] is None
                else import_predictions(study, options["machine"], file, progress)
            )
        self.stdout.write(str(summary))
