from argparse import ArgumentParser
from typing import Any

from labelling.models import Study
from models_catalog.command import LabCommand, whole_number
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Ask the model at SIMLAB_JUDGE_URL about a study's pairs. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="the study")
        parser.add_argument(
            "--name", default="", help="the machine's (default: the study's assistant, or model)"
        )
        parser.add_argument(
            "--limit",
            type=whole_number(1),
            metavar="N",
            help="only the N best-known movies, each with all its pairs (default: all)",
        )
        parser.add_argument(
            "--with-tmdb",
            action="store_true",
            help="send plots that came from TMDb too, if you have TMDb's permission",
        )

    def handle(self, *, slug: str, **options: Any) -> None:
        from labelling.judges.asking import ask_judge

        chosen = {name: options[name] for name in ("name", "limit", "with_tmdb")}
        with terminal_progress() as progress:
            summary = ask_judge(Study.objects.named(slug), progress, **chosen)
        self.stdout.write(summary)
