from argparse import ArgumentParser
from typing import Any

from labelling.models import Study
from models_catalog.command import LabCommand, whole_number


class Command(LabCommand):
    help = "Print a study's scoreboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's name")
        parser.add_argument(
            "--at",
            type=whole_number(1),
            metavar="K",
            help="the figures for the first K of each list",
        )
        parser.add_argument("--json", action="store_true", help="print every figure as JSON")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        from labelling.analysis.report.text import report_text
        from labelling.results.report import study_report

        report = study_report(Study.objects.named(slug), options["at"])
        if options["json"]:
            self.write_json(report)
        else:
            self.stdout.write(report_text(report))
