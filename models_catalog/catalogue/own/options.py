"""What an owner gives, and may say about it. Light enough for a web worker to import."""

from dataclasses import dataclass, field
from pathlib import Path

from models_catalog.errors import InputError
from models_catalog.models import Catalogue

# In place of a heading: leave this out, though an obvious column is there.
NONE = "none"
WORDS = ("noun", "plural", "creator", "licence")


@dataclass(frozen=True)
class Given:
    path: Path
    # What the user knows it as, which for an upload is not where it is kept.
    name: str


@dataclass(frozen=True)
class Files:
    items: Given
    interactions: Given | None = None
    # A folder or a zip.
    images: Given | None = None


@dataclass(frozen=True)
class Options:
    """An empty column is found by its name, and empty words stay as they are."""

    id: str = ""
    title: str = ""
    year: str = ""
    image: str = ""
    popularity: str = ""
    text: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    show: list[str] = field(default_factory=list)

    # The interactions' columns, and whether the values are ratings or counts.
    user: str = ""
    item: str = ""
    value: str = ""
    kind: str = ""

    noun: str = ""
    plural: str = ""
    creator: str = ""
    licence: str = ""
    # Whether to delete the earlier items and their models, where no study uses them.
    replace: bool = False


def split_headings(text: str) -> list[str]:
    return [heading.strip() for heading in text.split(",") if heading.strip()]


def tidy_words(**words: str) -> dict[str, str]:
    """Check any of WORDS. A noun without a plural gets the regular one."""
    words = {name: " ".join(text.replace("\0", "").split()) for name, text in words.items()}
    if words.get("noun") and not words.get("plural"):
        words["plural"] = _plural(words["noun"])
    for name, text in words.items():
        if len(text) > (most := getattr(Catalogue._meta.get_field(name), "max_length", 0)):
            raise InputError(f"The {name} can have at most {most} characters.")
    return words


def describe_catalogue(*, noun: str, plural: str, creator: str, licence: str) -> None:
    """Change what an own catalogue's items are called, and whom they are credited to."""
    words = tidy_words(noun=noun, plural=plural, creator=creator, licence=licence)
    if not words["noun"]:
        raise InputError("Say what one item is called, such as book.")
    if not Catalogue.objects.filter(is_own=True).update(**words):
        raise InputError("Only a catalogue of your own has a noun and a credit to change.")


def _plural(noun: str) -> str:
    if noun.endswith(("series", "news", "species")):
        return noun
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh")) else f"{noun}s"
