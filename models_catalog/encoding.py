"""The encoding that a user named for their files, and what they are told of how those were read.

A command or a job states it once around its work, so that no use case has to pass it on.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from models_catalog.errors import InputError

_reading: ContextVar[tuple[str, list[str]]] = ContextVar("reading")


def checked_encoding(name: str) -> str:
    """The name, which is empty if the encoding is to be found."""
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding {name[:40]!r}. Give one such as utf-8, windows-1251, "
            "mac-roman or shift-jis."
        ) from error
    return name


@contextmanager
def reading_tables(encoding: str = "") -> Iterator[list[str]]:
    """Tables read inside have this encoding. Yields the remarks that belong in the summary."""
    remarks: list[str] = []
    token = _reading.set((checked_encoding(encoding), remarks))
    try:
        yield remarks
    finally:
        _reading.reset(token)


def named_encoding() -> str:
    return _reading.get(("", []))[0]


def remark(sentence: str) -> None:
    remarks = _reading.get(("", []))[1]
    if sentence not in remarks:
        remarks.append(sentence)
