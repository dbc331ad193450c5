"""Turning a file's bytes into text, and saying where that went wrong or may have."""

import codecs
import io
import re
from array import array
from collections.abc import Iterator
from typing import IO, TextIO

import chardet

from models_catalog.encoding import named_encoding, remark
from models_catalog.errors import InputError
from models_catalog.tables.limits import MAX_LINE_LENGTH, error_at

BOM = "\ufeff"
# With more than one legacy encoding to choose from, "Déjà Vu" is taken for Cyrillic.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
JUDGED_BYTES = 32 * 1024**2
EXAMPLES = 3
# As Python's "surrogateescape" marks a byte that it cannot decode.
UNDECODED = re.compile("[\udc80-\udcff]")
# No Western word is all accents. This is how another alphabet looks in Windows-1252.
ALL_ACCENTS = re.compile(r"\b[À-ÿ]{4,}\b")
FIX = {
    "on_page": "Save it again in UTF-8, or give its encoding with the upload.",
    "in_shell": "Save it again in UTF-8, or name its encoding with --encoding.",
}


def decoded(file: IO[bytes], name: str) -> io.TextIOWrapper:
    file.seek(0)
    encoding = (
        named_encoding()
        or (
            chardet.detect(
                file.read(JUDGED_BYTES), max_bytes=JUDGED_BYTES, include_encodings=ENCODINGS
            )["encoding"]
        )
    )
    if encoding is None:
        raise InputError(f"{name} is not text in a known encoding.", **FIX)
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "surrogateescape")
    if not codecs.lookup(encoding).name.startswith("utf"):
        if not named_encoding():
            _refuse_garbled(text, name)
        _show_examples(text, name)
    return text


def lines_of(file: TextIO, name: str, first_line: int) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), first_line):
        if len(line) > MAX_LINE_LENGTH:
            raise error_at(name, number, f"the line is longer than {MAX_LINE_LENGTH:,} characters.")
        check_decoded(line, file, name, number)
        # Files that were joined each bring their byte-order mark.
        yield line.lstrip(BOM)


def check_decoded(text: str, file: TextIO, name: str, first_line: int) -> None:
    if not text.isascii() and (fault := UNDECODED.search(text)):
        line = first_line + text.count("\n", 0, fault.start())
        raise error_at(name, line, f"the text is not in {file.encoding}.", **FIX)


def _refuse_garbled(text: io.TextIOWrapper, name: str) -> None:
    """Nearly any bytes pass for Windows-1252: another alphabet, or UTF-8 with one stray row."""
    utf8, others, foreign = array("I"), array("I"), array("I")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH), ""), 1):
        if not line.isascii():
            raw = line.encode(text.encoding, "surrogateescape")
            is_utf8 = not UNDECODED.search(raw.decode(errors="surrogateescape"))
            (utf8 if is_utf8 else others).append(number)
            if any(len(set(word)) > 2 for word in ALL_ACCENTS.findall(line)):
                foreign.append(number)
    text.seek(0)
    if utf8 and others:
        odd, usual = sorted([others, utf8], key=len)
        cause = f"this line and line {usual[0]} are in different encodings."
        raise error_at(name, odd[0], cause, **FIX)
    if len(foreign) > len(others) / 2:
        cause = "the text is in neither Unicode nor a Western encoding. It may be windows-1251."
        raise error_at(name, foreign[0], cause, **FIX)


def _show_examples(text: io.TextIOWrapper, name: str) -> None:
    """Only the file's owner can tell whether `AmŽlie` is what they wrote."""
    words: dict[str, None] = {}
    for line in lines_of(text, name, 1):
        if not line.isascii():
            found = re.findall(r'[^\s,;|:"]+', line)
            words |= dict.fromkeys(word[:30] for word in found if not word.isascii())
        if len(words) >= EXAMPLES:
            break
    text.seek(0)
    if words:
        advice = "" if named_encoding() else " If that is garbled, name the file's encoding."
        remark(f"Read {name} as {text.encoding}: {', '.join(list(words)[:EXAMPLES])}.{advice}")
