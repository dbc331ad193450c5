"""Opening a user's table as delimited text, whatever its format, within the limits."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TextIO

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.storage import data_path
from models_catalog.tables.decoding import decoded
from models_catalog.tables.formats import json_as_csv, parquet_as_csv, workbook_as_csv
from models_catalog.tables.limits import MAX_FILE_BYTES, check_size, check_unpacked

GZIP, PARQUET, ZIP, OLD_EXCEL = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
JSON = re.compile(r'\ufeff?\s*(\[\s*)?(\{\s*["}]|(?<=\[)[\[\]])')


class Converted(io.TextIOWrapper):
    """CSV made from a format with cells of its own. Each of its rows takes one line."""

    # True where the original has no header row, so that its first row is still line 1.
    header_is_added = False


@contextmanager
def open_text(
    path: Path, name: str, max_bytes: int = MAX_FILE_BYTES, progress: Progress = silent
) -> Iterator[TextIO]:
    """The content tells the format, since an upload is stored without its name."""
    if not path.is_file():
        raise InputError(f"{name} is not a file." if path.exists() else f"There is no file {name}.")
    check_size(name, path.stat().st_size, max_bytes)
    with ExitStack() as stack:

        def unpacked(pieces: Iterator[bytes]) -> IO[bytes]:
            # In the data folder, because the system's temporary folder may be small, or in memory.
            copy = stack.enter_context(TemporaryFile(dir=data_path("")))
            for piece in pieces:
                progress(f"Unpacking {Path(name).name}")
                check_unpacked(name, copy.tell() + len(piece), max_bytes)
                copy.write(piece)
            copy.seek(0)
            return copy

        def converted(pieces: Iterator[bytes], header_is_added: bool) -> Converted:
            csv = Converted(unpacked(pieces), "utf-8", "surrogateescape")
            csv.header_is_added = header_is_added
            return csv

        file: IO[bytes] = stack.enter_context(path.open("rb"))
        if _starts_with(file, GZIP):
            file = unpacked(_gunzipped(file, name))
        if _starts_with(file, OLD_EXCEL):
            raise InputError(f"{name} is an old or a locked workbook. Save it as .xlsx or CSV.")
        if _starts_with(file, PARQUET):
            yield converted(parquet_as_csv(file, name, max_bytes), header_is_added=True)
        elif _starts_with(file, ZIP):
            yield converted(workbook_as_csv(file, name, max_bytes), header_is_added=False)
        elif _is_json(text := decoded(file, name)):
            yield converted(json_as_csv(text, name, progress), header_is_added=True)
        else:
            yield text


def share_read(file: TextIO) -> tuple[int, int]:
    """How many bytes of an open table are read, and how many it has."""
    return file.buffer.tell(), os.fstat(file.fileno()).st_size


def _starts_with(file: IO[bytes], signature: bytes) -> bool:
    start = file.read(len(signature))
    file.seek(0)
    return start == signature


def _is_json(text: TextIO) -> bool:
    start = text.read(1000)
    text.seek(0)
    return bool(JSON.match(start))


def _gunzipped(file: IO[bytes], name: str) -> Iterator[bytes]:
    try:
        with gzip.open(file) as packed:
            yield from iter(partial(packed.read, 4 << 20), b"")
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file: {error}.") from error
