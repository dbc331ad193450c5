from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from labelling.management.options import name_list
from models_catalog.command import LabCommand, whole_number
from models_catalog.progress import terminal_progress


def _precisions(text: str) -> dict[str, float]:
    try:
        items = (item.split("=") for item in text.split(","))
        return {name.strip(): float(value) for name, value in items}
    except ValueError:
        raise ArgumentTypeError("must look like tfidf=0.6,cf-cosine=0.55") from None


class Command(LabCommand):
    help = "Play simulated studies on the real lists, to plan a study's size or fill a scoreboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--models", default="", help="a,b,… (default: the paper's models)")
        add(
            "--precisions",
            type=_precisions,
            metavar="a=P,b=P",
            help="true precisions (default: even steps from 0.7 down to 0.4)",
        )
        add("--participants", type=whole_number(1, 10_000), metavar="N", help="default: 14")
        add(
            "--tasks",
            type=whole_number(1, 200),
            metavar="N",
            help="mean per participant (default: 16)",
        )
        add(
            "--movies",
            type=whole_number(1, 100_000),
            metavar="N",
            help="people pick among the N most rated playable movies (default: 1000)",
        )
        add(
            "--repeats",
            type=whole_number(1, 100_000),
            default=200,
            metavar="N",
            help="default: 200",
        )
        add("--seed", type=whole_number(0), default=0, metavar="N")
        add("--fill", metavar="SLUG", help="store one simulated study under this new name instead")
        add("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, models: str, fill: str | None, **options: Any) -> None:
        from labelling.analysis.simulation.forecasting import forecast_study
        from labelling.analysis.simulation.text import forecast_text
        from labelling.results.report import study_report
        from labelling.studies.creating import choose_builds
        from labelling.studies.filling import fill_simulated_study
        from labelling.studies.simulating import PARTICIPANTS, make_setting

        builds = choose_builds(name_list(models))
        world = {key: options[key] for key in ("precisions", "tasks", "movies") if options[key]}
        run = {"participants": options["participants"] or PARTICIPANTS, "seed": options["seed"]}
        with terminal_progress() as progress:
            if fill is not None:
                study = fill_simulated_study(fill, builds, progress=progress, **run, **world)
                result: object = study_report(study)
                text = f"Study {fill} now holds simulated answers. See them with `report {fill}`."
            else:
                result = forecast = forecast_study(
                    make_setting(builds, **world).world,
                    [build.name for build in builds],
                    repeats=options["repeats"],
                    progress=progress,
                    **run,
                )
                text = forecast_text(forecast)
        if options["json"]:
            self.write_json(result)
        else:
            self.stdout.write(text)
