from argparse import ArgumentParser
from typing import Any

from labelling.management.options import add_design_options, design_of, name_list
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
            "--participants", type=int, metavar="N", help="conclude when this many are done"
        )
        parser.add_argument("--tasks", type=int, metavar="N", help="tasks per participant")
        parser.add_argument(
            "--screening",
            choices=["on", "off"],
            help="set aside tasks done faster than anyone can read (default: on)",
        )
        parser.add_argument(
            "--attention-limit",
            type=int,
            metavar="N",
            help="deal attention cards, and set aside whoever fails N of them",
        )
        add_design_options(parser)

    def handle(self, *args: Any, slug: str, models: str, **options: Any) -> None:
        from labelling.analysis.report.verdict import why_hopeless
        from labelling.analysis.report.wording import population, question
        from labelling.studies.assistant import describe_assistant
        from labelling.studies.creating import (
            choose_builds,
            coverage,
            create_study,
            default_models,
            settings_of,
        )
        from models_catalog.similarity.builds import how_to_get, newest_build

        names, settings = name_list(models), {}
        if options["like"]:
            earlier = Study.objects.named(options["like"])
            names = names or earlier.model_names
            settings = settings_of(earlier) | {"owner": earlier.owner}
        settings = design_of(options, settings)
        given = {
            "target_participants": options["participants"],
            "task_quota": options["tasks"],
            "screening": options["screening"] and options["screening"] == "on",
            "attention_limit": options["attention_limit"],
            "attention_cards": options["attention_limit"] and True,
        }
        settings |= {name: value for name, value in given.items() if value is not None}
        added, challenger = name_list(options["add"]), settings.get("challenger")
        builds = choose_builds(names, challenger=None if challenger in added else challenger)
        builds += map(newest_build, added)
        study = create_study(slug, builds, status=Status.OPEN, **settings)
        compared = study.model_names
        self.stdout.write(f"Study {slug} is open at {study.get_absolute_url()}")
        self.stdout.write(f"It compares {', '.join(compared)}. {coverage(study.pools)}")
        self.stdout.write(f"{question(study.plan)} {population(study.plan)}")
        if study.assist:
            self.stdout.write(describe_assistant(study))
        for warning in why_hopeless(study.plan):
            self.stdout.write(warning)
        if options["like"] and earlier.completion:
            self.stdout.write("The completion URL or code is not copied. Set one in the console.")
        if not study.screening:
            self.stdout.write("Screening is off, so tasks count however fast they were done.")
        for name in names or default_models():
            if name not in compared:
                self.stdout.write(f"{name} is left out, as it has no build. {how_to_get(name)}")
