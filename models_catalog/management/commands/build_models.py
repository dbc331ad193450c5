from argparse import ArgumentParser
from typing import Any

from models_catalog.command import LabCommand
from models_catalog.models import Build
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Compute each movie's most similar movies, by default with the paper's models."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names",
            nargs="*",
            metavar="NAME",
            help="a model, such as cf-cosine, cf-pearson, cf-pearson-shrunk or tfidf",
        )

    def handle(self, *, names: list[str], **options: Any) -> None:
        from models_catalog.similarity.building import build_models
        from models_catalog.similarity.builds import how_to_get

        with terminal_progress() as progress:
            builds = build_models(names, progress)
        for build in builds:
            movies = build.inputs["movies"]
            self.stdout.write(
                f"Built {build.name}: {build.coverage:,} of {movies:,} movies have a list."
            )
        if not names and Build.objects.newest("tmdb") is None:
            self.stdout.write(f"The paper's fourth model, tmdb, is absent. {how_to_get('tmdb')}")
