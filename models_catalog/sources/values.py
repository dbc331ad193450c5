"""Spelling that both services need."""

from collections.abc import Iterable


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, names))))


def tidy(text: str | None) -> str:
    # PostgreSQL cannot store a NUL.
    return " ".join((text or "").replace("\0", " ").split())
