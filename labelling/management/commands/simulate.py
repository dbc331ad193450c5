from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from labelling.analysis.plan import DESIGN, FREE
from labelling.management.options import add_design_options, design_of, name_list
from labelling.models import Study
from models_catalog.command import LabCommand, whole_number
from models_catalog.errors import InputError
from models_catalog.models import catalogue_noun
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


def _rate(text: str) -> float:
    if not 0 <= float(text) < float("inf"):
        raise ArgumentTypeError("must be a number, 0 or more")
    return float(text)


class Command(LabCommand):
    help = "Play simulated studies on the real lists, to plan a study's size or fill a scoreboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--models", default="", help="a,b,… (default: the paper's models)")
        add("--like", metavar="SLUG", help="a pilot: take its variances, pace, models and design")
        truth = parser.add_mutually_exclusive_group().add_argument
        truth(
            "--gap",
            type=float,
            metavar="POINTS",
            help="the challenger, or else the first model, leads all others by this much",
        )
        truth(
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
        add("--hourly-rate", type=_rate, metavar="RATE", help="also give the cost at this pay")
        add("--compare", action="store_true", help="set the paper's design beside a frugal one")
        add("--json", action="store_true", help="print JSON")
        add_design_options(parser)

    def handle(self, *args: Any, models: str, fill: str | None, **options: Any) -> None:
        from labelling.analysis.simulation.budget import PARTICIPANTS, TASKS
        from labelling.analysis.simulation.text import forecast_text
        from labelling.results.report import study_report
        from labelling.studies.creating import choose_builds
        from labelling.studies.filling import fill_simulated_study
        from labelling.studies.planning import plan_study, precisions_for

        if fill is not None and options["like"]:
            raise InputError("--fill plays the assumed population, so it does not take --like.")
        pilot = Study.objects.named(options["like"]) if options["like"] else None
        names = name_list(models) or (pilot.model_names if pilot else [])
        design = design_of(options, _design_like(pilot) if pilot else {})
        builds = choose_builds(names, challenger=design.get("challenger"))
        gap, size = options["gap"], options["participants"] or PARTICIPANTS
        with terminal_progress() as progress:
            run = {
                "precisions": options["precisions"]
                if gap is None
                else precisions_for(gap, builds, design),
                "tasks": options["tasks"] or (pilot and pilot.task_quota) or TASKS,
                "seed": options["seed"],
                "progress": progress,
            }
            if fill is not None:
                study = fill_simulated_study(fill, builds, participants=size, **run, **design)
                result: object = study_report(study)
                text = f"Study {fill} now holds simulated answers. See them with `report {fill}`."
            else:
                run |= {key: options[key] for key in ("power", "hourly_rate", "compare", "repeats")}
                result = planning = plan_study(
                    builds,
                    design,
                    pilot=pilot,
                    participants=None if options["solve"] else size,
                    **run,
                )
                text = forecast_text(planning, catalogue_noun())
        if options["json"]:
            self.write_json(result)
        else:
            self.stdout.write(text)


def _design_like(pilot: Study) -> dict[str, Any]:
    design = {name: getattr(pilot, name) for name in [*DESIGN, "fixed_movies"]}
    if pilot.choice == FREE and not pilot.among:
        del design["among"]
    return design
