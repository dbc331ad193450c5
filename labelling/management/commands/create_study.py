from argparse import ArgumentParser
from typing import Any

from labelling.models import Status
from models_catalog.command import LabCommand


class Command(LabCommand):
    help = "Open a study on the newest builds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's name in links, such as spring-pilot")
        parser.add_argument("--models", default="", help="a,b,… (default: the paper's models)")
        parser.add_argument(
            "--participants", type=int, metavar="N", help="the size at which the verdict is final"
        )
        parser.add_argument("--tasks", type=int, metavar="N", help="tasks per participant")

    def handle(self, *args: Any, slug: str, models: str, **options: Any) -> None:
        from labelling.studies import choose_builds, coverage, create_study
        from models_catalog.similarity.builds import PAPER_MODELS, how_to_get

        names = [name.strip() for name in models.split(",") if name.strip()]
        study = create_study(
            slug,
            choose_builds(names),
            status=Status.OPEN,
            target_participants=options["participants"],
            task_quota=options["tasks"],
        )
        compared = [build.name for build in study.builds]
        self.stdout.write(f"Study {slug} is open at {study.get_absolute_url()}")
        self.stdout.write(f"It compares {', '.join(compared)}. {coverage(study)}")
        for name in names or PAPER_MODELS:
            if name not in compared:
                self.stdout.write(f"{name} is left out, as it has no build. {how_to_get(name)}")
