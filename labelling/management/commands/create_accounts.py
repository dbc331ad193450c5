from argparse import ArgumentParser
from typing import Any

from labelling.models import Study
from models_catalog.command import LabCommand


class Command(LabCommand):
    help = "Print a CSV of new participant accounts to hand out. Passwords are shown only now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("count", type=int)

    def handle(self, *args: Any, slug: str, count: int, **options: Any) -> None:
        from labelling.play.accounts import create_accounts

        self.stdout.write(create_accounts(Study.objects.named(slug), count))
