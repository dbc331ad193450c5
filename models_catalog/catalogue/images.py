"""The pictures kept in the data folder. Each is named after its content, and never changes."""

import os
import time
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from models_catalog.models import Movie
from models_catalog.storage import data_path

FOLDER = "images"
URL = f"/{FOLDER}/"
# Until then, a picture that no item has may belong to an import or a backup that is still running.
UNUSED_AFTER_SECONDS = 24 * 3600


def image_path(name: str) -> Path:
    return data_path(FOLDER) / name


def store_image(jpeg: bytes) -> str:
    """Returns the address that it is served at."""
    path = image_path(f"{sha256(jpeg).hexdigest()[:32]}.jpg")
    path.parent.mkdir(exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(jpeg)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
    return URL + path.name


def images_in_use() -> set[Path]:
    urls = Movie.objects.filter(poster_url__startswith=URL).values_list("poster_url", flat=True)
    return {image_path(url.removeprefix(URL)) for url in urls}


def sweep_images() -> None:
    for path in set(data_path(FOLDER).glob("*")) - images_in_use():
        if time.time() - path.stat().st_mtime > UNUSED_AFTER_SECONDS:
            path.unlink(missing_ok=True)
