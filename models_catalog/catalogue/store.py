"""The installed ratings. Light enough for a web worker to import."""

from functools import lru_cache

from models_catalog.models import Catalogue
from models_catalog.ratings import Ratings
from models_catalog.storage import load_arrays


def load_ratings() -> Ratings:
    """The catalogue's ratings, read-only and mapped into memory."""
    return _load(Catalogue.require().ratings_folder)


@lru_cache(maxsize=1)
def _load(folder: str) -> Ratings:
    return Ratings(**load_arrays(folder))
