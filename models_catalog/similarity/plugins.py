"""Models that other packages register, and the checks that their lists must pass."""

from importlib.metadata import EntryPoint, entry_points

import numpy as np
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists

GROUP = "similarity_lab.models"


def plugins() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


def load_plugin(point: EntryPoint) -> type[SimilarityModel]:
    try:
        kind = point.load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"The model {point.name} cannot be loaded: {error}.") from error
    if not (isinstance(kind, type) and issubclass(kind, SimilarityModel)):
        raise InputError(f"{point.value} must be a subclass of SimilarityModel.")
    return kind


def check_lists(name: str, lists: object, movie_ids: NDArray[np.int32]) -> None:
    """Refuse lists that would break a study later, while people are labelling."""
    if fault := _fault(lists, movie_ids):
        raise InputError(f"The lists of {name} {fault}.")


def _fault(lists: object, movie_ids: NDArray[np.int32]) -> str:
    if not isinstance(lists, Lists):
        return "must be a Lists object"
    ids, candidates, scores = arrays = lists.movie_ids, lists.candidates, lists.scores
    shapes = [(len(ids),), (len(ids), TOP), (len(ids), TOP)]
    if [getattr(array, "shape", None) for array in arrays] != shapes:
        return f"need arrays with a row of {TOP} candidates and {TOP} scores for each item"
    if ids.dtype.kind != "i" or candidates.dtype.kind != "i":
        return "must hold ids as integers"
    listed, ordered = candidates != NO_MOVIE, np.sort(candidates, axis=1)
    faults = {
        "must have their ids in ascending order": np.diff(ids) <= 0,
        "name an id outside the catalogue": ~np.isin(np.append(ids, candidates[listed]), movie_ids),
        "pair an item with itself": candidates == ids[:, None],
        "repeat a candidate": (np.diff(ordered) == 0) & (ordered[:, 1:] != NO_MOVIE),
        "have a gap": listed[:, 1:] & ~listed[:, :-1],
        "have a score that is not a finite number": ~np.isfinite(scores[listed]),
    }
    return next((fault for fault, found in faults.items() if found.any()), "")
