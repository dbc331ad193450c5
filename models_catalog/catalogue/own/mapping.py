"""Which of an owner's columns holds what."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from models_catalog.catalogue.own.options import NONE, Given, Options
from models_catalog.errors import InputError
from models_catalog.models import Interactions
from models_catalog.tables import Column, Kind, read_blocks

THINGS = "item product movie book artist track song album article game show recipe"
IDS = [*(f"{thing}_id" for thing in THINGS.split()), "sku", "asin", "isbn", "isbn13", "ean", "key"]
RATINGS = ["rating", "stars", "score", "book_rating"]
COUNTS = "count weight plays play_count listens clicks views purchases quantity"
PEOPLE = "user customer visitor session client member reader listener account"
PICTURES = "image picture cover poster photo img thumbnail"
PLACES = ("", "_url", "_link", "_src", "_file", "_path")
POPULARITY = "popularity ratings_count rating_count votes vote_count sales views plays listeners"
TEXT = "description text summary synopsis overview plot abstract blurb bio body"
GROUPS = "category categories genre genres tag tags keywords subject subjects listed_in"
MAKERS = ["author", "authors", "artist", "brand"]
# The obvious headings for each of the Options, the likeliest first.
USUAL = {
    "id": ["id", *IDS],
    "title": ["title", "name", *(f"{t}_{n}" for t in THINGS.split() for n in ("title", "name"))],
    "year": ["year", "release_year", "publication_year", "original_publication_year"],
    "image": [f"{picture}{ending}" for picture in PICTURES.split() for ending in PLACES],
    "popularity": POPULARITY.split(),
    "text": TEXT.split(),
    "categories": [*GROUPS.split(), *MAKERS],
    "show": [*MAKERS, "price"],
    "user": [f"{person}{ending}" for ending in ("_id", "") for person in PEOPLE.split()],
    "item": [*IDS, *THINGS.split(), "id"],
    "value": [*RATINGS, *COUNTS.split()],
}
ITEM_ROLES = ("id", "title", "year", "image", "popularity", "text", "categories", "show")
INTERACTION_ROLES = ("user", "item", "value")
SEVERAL = ("text", "categories", "show")
REQUIRED = {"id": "ids", "title": "titles", "user": "users' ids", "item": "items' ids"}


@dataclass(frozen=True)
class _Header(Column):
    """Stands for a table's first column, whatever its name, and so gets to see the header."""

    seen: list[str] = field(default_factory=list, compare=False)

    def positions_in(self, header: list[str]) -> list[int]:
        named = [at for at, cell in enumerate(header) if any(map(str.isalnum, cell))]
        self.seen[:] = [header[at] for at in named]
        return named[:1] if len(named) > 1 else []


def read_headings(file: Given, roles: Sequence[str], options: Options) -> list[str]:
    header = _Header("an id and a title" if "id" in roles else "a user and an item", required=False)
    # These tell the header from any rows above it.
    likely = [
        Column(role, aliases=(*_asked(options, role), *USUAL[role]), required=False)
        for role in roles
        if role in REQUIRED
    ]
    next(read_blocks(file.path, [header, *likely], file.name))
    return header.seen


def find_columns(
    file: Given, headings: list[str], roles: Sequence[str], options: Options
) -> Options:
    """`options` with each of `roles` as the file spells it, or empty where there is no column."""
    found: dict[str, str | list[str]] = {}
    for role in roles:
        asked = _asked(options, role)
        if asked == [NONE]:
            names = []
        elif asked:
            names = [_spelt(name, file, headings) for name in asked]
        else:
            names = _among(_usual(role, options), headings)
        found[role] = list(dict.fromkeys(names)) if role in SEVERAL else next(iter(names), "")
    options = replace(options, **found)  # type: ignore[arg-type]
    return replace(options, kind=_kind(options)) if "value" in roles else options


def require_columns(
    file: Given, headings: list[str], roles: Sequence[str], options: Options
) -> None:
    for role in roles:
        if role in REQUIRED and not getattr(options, role):
            raise InputError(
                f"Which column of {file.name} holds the {REQUIRED[role]}? {_listed(headings)}",
                on_page=f"Choose one as “{role}”.",
                in_shell=f"Name it with --{role}.",
            )


def column(heading: str, kind: Kind = Kind.TEXT, *, filled: bool = False) -> Column:
    # The quotation marks keep an owner's "line" apart from the reader's own.
    return Column(f"“{heading}”", kind, allow_empty=not filled, may_count=kind is Kind.NUMBER)


def _asked(options: Options, role: str) -> list[str]:
    asked = getattr(options, role)
    return asked if role in SEVERAL else [asked] if asked else []


def _usual(role: str, options: Options) -> list[str]:
    own = {
        "id": [f"{options.noun}_id"],
        "title": [f"{options.noun}_title", f"{options.noun}_name", options.noun],
        "item": [f"{options.noun}_id", options.noun],
    }
    # Interactions most likely name their items as the items' table does.
    first = [options.id] if role == "item" and not _among(["id"], [options.id]) else []
    return [*first, *USUAL[role], *own.get(role, [])]


def _among(names: Sequence[str], headings: list[str]) -> list[str]:
    return [headings[at] for name in names if name for at in Column(name).positions_in(headings)]


def _spelt(name: str, file: Given, headings: list[str]) -> str:
    if not (found := _among([name], headings)):
        raise InputError(f"{file.name} has no column named {name[:80]!r}. {_listed(headings)}")
    return found[0]


def _kind(options: Options) -> str:
    if options.kind not in ("", *Interactions.values):
        raise InputError(f"Interactions are one of {', '.join(Interactions.values)}.")
    if options.kind == Interactions.RATINGS and not options.value:
        raise InputError(
            "Ratings need a column of values.",
            on_page="Choose one as “value”.",
            in_shell="Name it with --value.",
        )
    if options.kind or not options.value:
        return options.kind or Interactions.CLICKS.value
    is_rating = "rating" in options.value.casefold() or _among(RATINGS, [options.value])
    return (Interactions.RATINGS if is_rating else Interactions.COUNTS).value


def _listed(headings: list[str]) -> str:
    return f"The header has: {', '.join(headings)[:400]}."
