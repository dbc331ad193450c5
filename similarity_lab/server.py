"""Running the production web server."""

import os
import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from functools import partial
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.db import connections

from models_catalog.errors import InputError
from similarity_lab.processes import embedded_worker, end_with_parent

THREADS_PER_WORKER = 4


def add_server_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--workers", type=int, default=2, help="web processes (default: 2)")


def check_address(host: str, port: int, workers: int) -> None:
    """Fail early and clearly. The server itself would silently share a port with another."""
    if workers < 1 or not 0 < port < 2**16:
        raise InputError("--workers must be at least 1, and --port between 1 and 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port."
        ) from error


def site_url(port: int) -> str:
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port}"


def run_server(host: str, port: int, workers: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    connections.close_all()
    server = Granian(
        "similarity_lab.asgi:application",
        address=host if ":" in host else socket.gethostbyname(host),
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
    )
    with nullcontext() if settings.REDIS_URL else embedded_worker():
        server.serve(target_loader=partial(_load_application, os.getpid()))


def _load_application(parent: int, target: str) -> Any:
    # Left behind by a killed `serve`, a web process would keep the port from the next one.
    end_with_parent(parent)
    return resolve_name(target)
