"""Opening a user's file as text, within the limits."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from models_catalog.errors import InputError

# ml-32m's ratings, the largest table in use, take 0.9 GB.
MAX_FILE_BYTES = 2 * 1024**3
MAX_LINE_LENGTH = 100_000
BOM = "\ufeff"
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be"]
# Zip (which holds .xlsx and .ods), old Excel, gzip and Parquet.
PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"PAR1")


def error_at(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}, line {line}: {cause}")


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name} takes {size >> 20:,} MB, and the limit is {limit >> 20:,} MB.")


def open_text(path: Path, name: str, max_bytes: int) -> TextIO:
    if not path.is_file():
        raise InputError(f"{name} is not a file." if path.exists() else f"There is no file {name}.")
    check_size(name, path.stat().st_size, max_bytes)
    sample = _telling_sample(path)
    if sample.startswith(PACKED):
        raise InputError(f"{name} is a workbook or an archive. Save the table itself as CSV.")
    match = from_bytes(sample, cp_isolation=ENCODINGS, threshold=10).best()
    if match is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.")
    return path.open(encoding=match.encoding)


def _telling_sample(path: Path) -> bytes:
    """The first stretch of the file that is more than ASCII, cut between characters."""
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            if not block.isascii() or b"\0" in block:
                for _ in range(1000):
                    block += file.read(2) if block[-1] > 127 else b""
                return block
    return b""


def lines_of(file: TextIO, name: str, first_line: int) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), first_line):
        if len(line) > MAX_LINE_LENGTH:
            raise error_at(name, number, f"the line is longer than {MAX_LINE_LENGTH:,} characters.")
        # Files that were joined each bring their byte-order mark.
        yield line.lstrip(BOM)
