"""Options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from labelling.models import Study
from models_catalog.errors import InputError
from models_catalog.progress import Progress

if TYPE_CHECKING:
    from labelling.results.evaluation.labels import Labels


def name_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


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
