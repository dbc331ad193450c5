from argparse import SUPPRESS, ArgumentParser
from typing import Any

from models_catalog.command import LabCommand
from similarity_lab.processes import end_with_parent


class Command(LabCommand):
    help = "Run the console's jobs. Needed only with REDIS_URL: otherwise `serve` runs them itself."
    # It may start together with `serve`, and only one of them can create the tables.
    creates_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *args: Any, parent: int | None, **options: Any) -> None:
        from similarity_lab.celery import run_worker

        if parent:
            end_with_parent(parent)
        else:
            self.stdout.write("The worker is waiting for jobs. Stop it with Ctrl+C.")
            self.stdout.flush()
        run_worker()
