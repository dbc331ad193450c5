from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from models_catalog.command import LabCommand, needs_migrating
from similarity_lab.first_run import ensure_admin
from similarity_lab.server import add_server_arguments, check_address, run_server, site_url


class Command(LabCommand):
    help = "Run the production server, first creating or upgrading the database."
    requires_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_server_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        check_address(host, port, workers)
        if needs_migrating():
            call_command("migrate", verbosity=0)
        links = self.prepare(site_url(port), **options)
        links |= {"Admin link": f"{site_url(port)}/console/", **ensure_admin()}
        self.stdout.write("\n".join(f"{name + ':':<17} {value}" for name, value in links.items()))
        self.stdout.flush()
        run_server(host, port, workers)

    def prepare(self, url: str, **options: Any) -> dict[str, str]:
        """Set up whatever is to be served, and return lines to print."""
        return {}
