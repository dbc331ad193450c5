"""Counts in words, and the word for a catalogue's items."""

import re
from dataclasses import dataclass

# By sound: an album, an hour and an LP, but a unit, a euro and a URL.
TAKES_AN = re.compile(
    r"[AEFHILMNORSX][A-Z\d-]|(?!U[A-Z])(?i:(?!eu|one\b|uni|u[kstr][aeiou])[aeiou]|hour|heir|hono)"
)


@dataclass(frozen=True)
class Noun:
    """Sentences and templates write `noun`, `noun.plural` and `noun.a`."""

    singular: str = "movie"
    plural: str = "movies"

    def __str__(self) -> str:
        return self.singular

    @property
    def a(self) -> str:
        return f"{'an' if TAKES_AN.match(self.singular) else 'a'} {self}"

    @property
    def heading(self) -> str:
        return self.plural[:1].upper() + self.plural[1:]

    def that_is(self, adjective: str) -> "Noun":
        return Noun(f"{adjective} {self}", f"{adjective} {self.plural}")


def counted(number: int, noun: str | Noun) -> str:
    plural = noun.plural if isinstance(noun, Noun) else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def with_notes(sentence: str, *notes: tuple[int, str, str]) -> str:
    """Add each (number, noun, template) whose number is not zero: (2, "row", "Skipped {}.")."""
    added = [template.format(counted(number, noun)) for number, noun, template in notes if number]
    return " ".join([sentence, *added])
