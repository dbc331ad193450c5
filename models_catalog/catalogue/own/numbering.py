"""Giving each key its number, which it keeps for good, as lists and labels hold it."""

from itertools import count

from rapidfuzz.fuzz import token_set_ratio

from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.search import fold

# Titles that match less, out of 100, are not two spellings of one.
ALIKE = 60
TOLERATED_SHARE = 0.5


def number_items(items: list[Movie], stored: dict[str, Movie], name: str) -> list[Movie]:
    """Set each `id`, and return the items whose title is quite another than before."""
    shared = [(item, stored[item.key]) for item in items if item.key in stored]
    retitled = [(new, old) for new, old in shared if not _alike(new.title, old.title)]
    keys = {item.key for item in items}
    gone = {old.title: old for key, old in stored.items() if key not in keys and not old.retired}
    moved = [(new, gone[new.title]) for new in items if new.key not in stored and new.title in gone]
    if len(retitled) + len(moved) > TOLERATED_SHARE * (len(shared) + len(moved)):
        new, old = (retitled or moved)[0]
        raise InputError(
            f"The ids in {name} mean other items than those stored: its {new.key} is “{new}”, "
            f"and here {old.key} is “{old}”. Check the columns of ids and titles.",
            on_page="To start over, choose to replace the catalogue.",
            in_shell="To start over, add --replace.",
        )
    unused = count(max((item.id for item in stored.values()), default=0) + 1)
    for item in items:
        item.id = stored[item.key].id if item.key in stored else next(unused)
    return [new for new, _ in retitled]


def _alike(first: str, second: str) -> bool:
    return first == second or token_set_ratio(fold(first), fold(second)) >= ALIKE
