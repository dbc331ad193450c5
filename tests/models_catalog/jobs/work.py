"""Jobs for tests to run."""

import os
import time
from pathlib import Path

from models_catalog.errors import InputError


def read(progress, path, file_name):
    if not path.read_text():
        raise InputError(f"{file_name} is empty.")
    return f"{file_name} says {path.read_text()}"


def crash(progress, **upload):
    raise ConnectionError("https://omdb.example/?apikey=hush")


def wait_for(progress, gate):
    """Report this process's id as the step, until the file `gate` exists."""
    while not Path(gate).exists():
        progress(str(os.getpid()), 1, 2)
        time.sleep(0.02)
    return "Through"
