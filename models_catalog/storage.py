"""Array files in the data folder. Each is written once under a new name and never changed."""

import os
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from models_catalog.errors import InputError

FORMAT_VERSION = 1


def data_path(name: str) -> Path:
    return Path(settings.DATA_DIR) / name


def new_name(kind: str) -> str:
    return f"{kind}/{uuid4().hex}"


def save_arrays(kind: str, **arrays: NDArray[Any]) -> str:
    """Write the arrays durably to a new folder, and return its name for a database row."""
    name = new_name(kind)
    data_path(name).mkdir(parents=True)
    for key, array in {**arrays, "format": np.array([FORMAT_VERSION])}.items():
        with (data_path(name) / f"{key}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
    return name


def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    """Map a folder's arrays into memory, read-only and shared between processes."""
    files = data_path(name).glob("*.npy")
    arrays = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in files}
    if "format" not in arrays:
        raise InputError(f"{data_path(name)} is missing. Restore the data folder from a backup.")
    if arrays.pop("format")[0] > FORMAT_VERSION:
        raise InputError(f"{data_path(name)} was written by a newer Similarity Lab. Upgrade.")
    return arrays
