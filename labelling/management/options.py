"""Options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labelling.analysis.plan import ASSIGNED, BEST, DESIGN, FREE, OFFERED, RANK
from labelling.models import Study
from models_catalog.command import whole_number
from models_catalog.errors import InputError
from models_catalog.progress import Progress

if TYPE_CHECKING:
    from labelling.results.evaluation.labels import Labels


def name_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def add_design_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("design").add_argument
    add("--goal", choices=[RANK, BEST], help="rank every model (the default), or find the best")
    add("--challenger", metavar="NAME", help="test only this model against each of the others")
    add(
        "--margin",
        type=float,
        metavar="POINTS",
        help="a challenger that trails by less is no worse",
    )
    add("--depth", type=int, metavar="K", help="cut every list to exactly K, from 1 to 20")
    add(
        "--choice",
        choices=[FREE, OFFERED, ASSIGNED],
        help="how people get an item (default: free when ranking, and else offered)",
    )
    add(
        "--among",
        type=lambda text: text if text == "all" else whole_number(1)(text),
        metavar="N",
        help="the study is about the N best-known playable items, or `all`",
    )
    add("--assist", metavar="NAME", help="a machine judge, model or earlier study, as predictions")


def design_of(options: dict[str, Any], earlier: dict[str, Any]) -> dict[str, Any]:
    """A study's settings. A new question drops what an earlier study chose for its own."""
    given = {name: options[name] for name in DESIGN if options[name] is not None}
    if given.get("among") == "all":
        given["among"] = None
    if given.keys() & {"goal", "challenger"}:
        dropped = [
            "goal",
            "challenger",
            "margin",
            "choice",
            *["among"] * (not earlier.get("among")),
        ]
        earlier = {name: value for name, value in earlier.items() if name not in dropped}
    return earlier | given


def add_label_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a table of judged pairs, by ids or by title and year",
    )
    source.add_argument("--study", metavar="SLUG", help="a study, whose answers are the labels")


def load_labels(file: Path | None, slug: str | None, progress: Progress) -> "Labels":
    from labelling.results.evaluation.labels import file_labels, study_labels

    if file:
        return file_labels(file, progress)
    if slug:
        return study_labels(Study.objects.named(slug))
    raise InputError("Say where the judged pairs are, with --labels FILE or --study SLUG.")
