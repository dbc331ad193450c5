from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from labelling.management.options import add_design_options, design_of, name_list
from models_catalog.command import LabCommand, whole_number
from models_catalog.progress import terminal_progress


def _precisions(text: str) -> dict[str, float]:
    try:
        items = (item.split("=") for item in text.split(","))
        return {name.strip(): float(value) for name, value in items}
    except ValueError:
        raise ArgumentTypeError("must look like tfidf=0.6,cf-cosine=0.55") from None


def _power(text: str) -> float:
    if not 0.5 <= float(text) <= 0.99:
        raise ArgumentTypeError("must lie between 0.5 and 0.99")
    return float(text)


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
        add("--movies", type=whole_number(1), dest="among", metavar="N", help="as --among")
        add(
            "--repeats",
            type=whole_number(1, 100_000),
            default=200,
            metavar="N",
            help="default: 200",
        )
        add("--seed", type=whole_number(0), default=0, metavar="N")
        instead = parser.add_mutually_exclusive_group().add_argument
        instead("--fill", metavar="SLUG", help="store one simulated study under this new name")
        instead("--solve", action="store_true", help="find the smallest size with enough power")
        add("--power", type=_power, default=0.8, metavar="P", help="for --solve (default: 0.8)")
        add("--json", action="store_true", help="print JSON")
        add_design_options(parser)

    def handle(self, *args: Any, models: str, fill: str | None, **options: Any) -> None:
        from labelling.analysis.simulation.forecasting import forecast_study, solve_size
        from labelling.analysis.simulation.text import forecast_text
        from labelling.results.report import study_report
        from labelling.studies.creating import choose_builds
        from labelling.studies.filling import fill_simulated_study
        from labelling.studies.simulating import PARTICIPANTS, make_setting

        builds = choose_builds(name_list(models), challenger=options["challenger"])
        setting = {key: options[key] for key in ("precisions", "tasks") if options[key]}
        setting |= design_of(options, {})
        size = options["participants"] or PARTICIPANTS
        with terminal_progress() as progress:
            run = {"seed": options["seed"], "progress": progress}
            if fill is not None:
                study = fill_simulated_study(fill, builds, participants=size, **run, **setting)
                result: object = study_report(study)
                text = f"Study {fill} now holds simulated answers. See them with `report {fill}`."
            else:
                world, run["repeats"] = make_setting(builds, **setting).world, options["repeats"]
                result = forecast = (
                    solve_size(world, power=options["power"], **run)
                    if options["solve"]
                    else forecast_study(world, participants=size, **run)
                )
                text = forecast_text(forecast)
        if options["json"]:
            self.write_json(result)
        else:
            self.stdout.write(text)
