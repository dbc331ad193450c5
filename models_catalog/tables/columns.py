"""What a caller expects of a table's columns."""

import re
from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """What a column holds. The value is how errors speak of it."""

    TEXT = "text"
    INTEGER = "a whole number"
    ID = "an id (a whole number from 0 to 2147483647)"
    IMDB_ID = "an IMDb id, such as tt0114709 or 114709"
    NUMBER = "a number"
    USER = "a user's id in full"


@dataclass(frozen=True)
class Column:
    """A column that goes by `name` in the result, and by that or an alias in the file.

    Headers are compared by their letters and digits alone, so `movie_id` already covers `movieId`
    and `Movie ID`. A required column must be there, and filled in unless `allow_empty` is set.
    `unit` is a pattern for what may follow a number, as in `81 min`.
    """

    name: str
    kind: Kind = Kind.TEXT
    aliases: tuple[str, ...] = ()
    required: bool = True
    allow_empty: bool = False
    unit: str = ""
    # Whether it may hold counts, in which 1.200 may be twelve hundred.
    may_count: bool = False

    @property
    def must_be_filled(self) -> bool:
        return self.required and not self.allow_empty

    def positions_in(self, header: list[str]) -> list[int]:
        """Where the header has this column, under the first of its names that is there."""
        keys = [_key(cell) for cell in header]
        for name in map(_key, (self.name, *self.aliases)):
            if name in keys:
                return [position for position, key in enumerate(keys) if key == name]
        return []


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()
