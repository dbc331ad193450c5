from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Fetch metadata from TMDb (with its lists) or OMDb, continuing where it last stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("service", type=str.lower, choices=["tmdb", "omdb"])
        parser.add_argument("--limit", type=int, metavar="N", help="fetch at most N more movies")
        parser.add_argument("--refresh", action="store_true", help="fetch every movie again")

    def handle(
        self, *args: Any, service: str, limit: int | None, refresh: bool, **options: Any
    ) -> None:
        from models_catalog.sources import enrich_omdb, enrich_tmdb

        enrich = enrich_tmdb if service == "tmdb" else enrich_omdb
        try:
            with terminal_progress() as progress:
                summary = enrich(progress, limit, refresh)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run this again to continue.", returncode=130) from None
        if summary.tally.failures and not (summary.tally.fetched or summary.tally.unknown):
            raise CommandError(str(summary))
        self.stdout.write(str(summary))
