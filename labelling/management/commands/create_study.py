from argparse import ArgumentParser
from typing import Any

from labelling.management.options import name_list
from labelling.models import Status, Study
from models_catalog.command import LabCommand


class Command(LabCommand):
    help = "Open a study on the newest builds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's name in links, such as spring-pilot")
        parser.add_argument("--models", default="", help="a,b,… (default: the paper's models)")
        parser.add_argument("--add", default="", metavar="MODELS", help="a,b,… besides those")
        parser.add_argument(
            "--like", metavar="EARLIER", help="take on this study's settings, owner and models"
        )
        parser.add_argument(
            "--participants", type=int, metavar="N", help="the size at which the verdict is final"
        )
        parser.add_argument("--tasks", type=int, metavar="N", help="tasks per participant")

    def handle(self, *args: Any, slug: str, models: str, **options: Any) -> None:
        from labelling.studies.creating import choose_builds, coverage, create_study, settings_of
        from models_catalog.similarity.builds import PAPER_MODELS, how_to_get, newest_build

        names, settings = name_list(models), {}
        if options["like"]:
            earlier = Study.objects.named(options["like"])
            names = names or [build.name for build in earlier.builds]
            settings = settings_of(earlier) | {"owner": earlier.owner}
        for option, setting in {
            "participants": "target_participants",
            "tasks": "task_quota",
        }.items():
            if options[option] is not None:
                settings[setting] = options[option]
        builds = [*choose_builds(names), *map(newest_build, name_list(options["add"]))]
        study = create_study(slug, builds, status=Status.OPEN, **settings)
        compared = [build.name for build in study.builds]
        self.stdout.write(f"Study {slug} is open at {study.get_absolute_url()}")
        self.stdout.write(f"It compares {', '.join(compared)}. {coverage(study)}")
        for name in names or PAPER_MODELS:
            if name not in compared:
                self.stdout.write(f"{name} is left out, as it has no build. {how_to_get(name)}")
