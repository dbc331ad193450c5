from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from models_catalog.catalogue.own.options import Files, Given, Options, split_headings
from models_catalog.command import LabCommand
from models_catalog.models import Interactions
from models_catalog.progress import terminal_progress


def _given(text: str) -> Given:
    return Given(Path(text).expanduser(), text)


class Command(LabCommand):
    help = "Import items of your own, and build the models that their data supports."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("items", type=_given, metavar="ITEMS", help="a table with an id and a title per item")
        add("--interactions", type=_given, metavar="FILE", help="a table of users and items")
        add("--images", type=_given, metavar="FOLDER", help="a folder or a zip of pictures")
        add("--noun", help="what one item is called, such as book")
        add("--plural", help="what several are called, if that is irregular")
        add("--creator", help="whom pages and exports credit for the items")
        add("--licence", help="the terms on which the items may be used")
        add("--replace", action="store_true", help="delete the earlier items and models first")
        add("--no-build", action="store_true", help="build no models")

        add = parser.add_argument_group(
            "the items' columns", "Obvious ones are found by name. Give none to leave one out."
        ).add_argument
        add("--id", metavar="COL", help="your id, kept as text")
        add("--title", metavar="COL")
        add("--year", metavar="COL")
        add("--image", metavar="COL", help="a web address, or a file among the images")
        add("--popularity", metavar="COL", help="a number that is higher for better-known items")
        for option, meaning in {
            "--text": "descriptions, which tfidf compares word by word",
            "--categories": "genres, tags, authors or brands, which tfidf compares whole",
            "--show": "what a card shows under the title",
        }.items():
            add(option, type=split_headings, action="extend", metavar="COL,COL", help=meaning)

        add = parser.add_argument_group("the interactions' columns").add_argument
        add("--user", metavar="COL")
        add("--item", metavar="COL")
        add("--value", metavar="COL", help="a rating or a count; without one, a row is a click")
        add("--kind", choices=Interactions.values, help="by default, told by the value's heading")

    def handle(self, *, items: Given, no_build: bool, **given: Any) -> None:
        from models_catalog.similarity.onboarding import import_catalogue

        files = Files(items, given["interactions"], given["images"])
        options = Options(**{f.name: given[f.name] for f in fields(Options) if given[f.name]})
        with terminal_progress() as progress:
            summary = import_catalogue(files, options, progress, build=not no_build)
        self.stdout.write(summary)
