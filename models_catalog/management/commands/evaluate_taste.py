import os
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from models_catalog.command import LabCommand, whole_number
from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from models_catalog.progress import terminal_progress

MAX_WORKERS = 4


def _user_ids(text: str) -> list[int]:
    ids = text.replace(",", " ").split()
    if not ids or not all(id.isdecimal() for id in ids):
        raise ArgumentTypeError(f"expected user ids such as 51,62, not {text!r}")
    return [int(id) for id in ids]


class Command(LabCommand):
    help = "Compare how well the taste models predict the ratings of users with 350 or more."

    def add_arguments(self, parser: ArgumentParser) -> None:
        who, add = parser.add_mutually_exclusive_group().add_argument, parser.add_argument
        who("--users", type=_user_ids, metavar="ID,…", help="these users, however many they rated")
        who(
            "--sample",
            type=whole_number(1),
            metavar="N",
            help="at most N users, drawn at random (default: 100, or 20 from over 2M ratings)",
        )
        add(
            "--known",
            type=whole_number(2),
            metavar="N",
            help="learn from only N of a user's ratings",
        )
        add(
            "--seed",
            type=whole_number(0),
            default=0,
            help="for the sample and the folds (default: 0)",
        )
        add("--plots", type=Path, metavar="FOLDER", help="draw predicted against actual ratings")
        add("--trees", type=Path, metavar="FOLDER", help="draw each user's pruned tree")
        add("--json", action="store_true", help="print JSON in place of the tables")

    def handle(self, *, plots: Path | None, trees: Path | None, **options: Any) -> None:
        from models_catalog.catalogue.store import load_ratings
        from models_catalog.taste import evaluation, report
        from models_catalog.taste.store import load_features

        ratings, features = load_ratings(), load_features()
        protocol = evaluation.Protocol(options["known"], options["seed"])
        users = options["users"] or evaluation.sample_users(
            ratings, options["sample"], protocol.seed
        )
        eligible = None if options["users"] else len(evaluation.eligible_users(ratings))
        simulated = Catalogue.require().is_sample
        for folder in filter(None, (plots, trees)):
            _make_folder(folder)
        with terminal_progress() as progress:
            workers = min(os.cpu_count() or 1, MAX_WORKERS)
            results = evaluation.evaluate(ratings, features, users, protocol, progress, workers)
            if plots or trees:
                from models_catalog.taste.plots import draw_figures

                draw_figures(results, features, plots, trees, simulated, progress)
        summary = report.Report(results, protocol, eligible, simulated)
        if options["json"]:
            self.write_json(summary.as_json())
        else:
            self.stdout.write(summary.as_text())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
