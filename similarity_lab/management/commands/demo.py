from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from labelling.models import Study
from models_catalog.progress import terminal_progress
from similarity_lab.management.commands import serve


class Command(serve.Command):
    help = "Set up a study named demo, on the bundled sample or on real data, and serve it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--movielens", metavar="SOURCE", help="a release name, zip or folder")
        parser.add_argument("--metadata", metavar="FILE", type=Path, help="plots, cast and more")

    def prepare(self, url: str, **options: Any) -> dict[str, str]:
        from similarity_lab.demo import CHALLENGE, DEMO, SIMULATED, set_up_demo

        with terminal_progress() as progress:
            notes = set_up_demo(options["movielens"], options["metadata"], progress)
        self.stdout.write("\n".join([*notes, ""]))
        links = {"Participant link": f"{url}/s/{DEMO}/"}
        boards = {
            "Scoreboard": DEMO,
            "Simulated study": SIMULATED,
            "Simulated challenge": CHALLENGE,
        }
        for name, slug in boards.items():
            if Study.objects.filter(slug=slug).exists():
                links[name] = f"{url}/console/studies/{slug}/scoreboard/"
        return links
