"""NumPy's files, read a block at a time. Their bytes are only ever taken as numbers or text."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy

from models_catalog.errors import InputError
from models_catalog.similarity.kernels import Array
from models_catalog.tables.limits import MAX_FILE_BYTES

VALUES_PER_BLOCK = 1 << 20
PICKLES = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))
NO_PICKLES = "which could run code when loaded, so it is never opened."
DAMAGE = (ValueError, EOFError, BadZipFile, zlib.error, SyntaxError, TokenError, RuntimeError)


@dataclass(frozen=True)
class StoredArray:
    name: str
    file: IO[bytes]
    shape: tuple[int, ...]
    by_column: bool
    dtype: np.dtype[Any]

    @classmethod
    def at(cls, file: IO[bytes], name: str) -> "StoredArray":
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        array = cls(name, file, *read_header(file))
        if array.dtype.hasobject:
            raise InputError(
                f"{name} holds pickled objects, {NO_PICKLES} "
                "Save ids as np.array(ids, dtype=str), and vectors as an array of floats."
            )
        if prod(array.shape) * array.dtype.itemsize > MAX_FILE_BYTES:
            raise InputError(f"{name} takes over {MAX_FILE_BYTES >> 20:,} MB, which is the limit.")
        return array

    def read(self, count: int) -> Array:
        """The next values, in the file's order."""
        return np.frombuffer(self.file.read(count * self.dtype.itemsize), self.dtype, count)

    def blocks(self) -> Iterator[Array]:
        """The rows of a matrix."""
        height, width = self.shape
        if self.by_column:
            # No row is whole before the last column has been read.
            whole = self.read(height * width).reshape(width, height).T
        step = max(1, VALUES_PER_BLOCK // width)
        for start in range(0, height, step):
            if self.by_column:
                yield whole[start : start + step]
            else:
                yield self.read(min(step, height - start) * width).reshape(-1, width)


@contextmanager
def open_arrays(path: Path, name: str) -> Iterator[dict[str, StoredArray] | None]:
    """An .npz file's `ids` and `vectors`, an .npy file's array under "", or None for any other."""
    if not path.is_file():
        yield None
        return
    try:
        with path.open("rb") as file:
            start = file.peek(len(npy.MAGIC_PREFIX))
            if start.startswith(npy.MAGIC_PREFIX):
                yield {"": StoredArray.at(file, name)}
                return
            archive = ZipFile(file) if start.startswith(b"PK\x03\x04") else None
            members = archive.namelist() if archive else []
            if start.startswith(PICKLES) or any(member.endswith(".pkl") for member in members):
                raise InputError(
                    f"{name} is a pickle, {NO_PICKLES} "
                    "Save it with np.savez(file, ids=ids, vectors=vectors), or as a table."
                )
            if archive and any(member.endswith(".npy") for member in members):
                yield _members(archive, name)
                return
    except DAMAGE as error:
        raise InputError(f"{name} is cut short or damaged. Save it again.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    yield None


def _members(archive: ZipFile, name: str) -> dict[str, StoredArray]:
    found = [member.removesuffix(".npy") for member in archive.namelist()]
    if "vectors" not in found:
        raise InputError(
            f"{name} needs arrays named ids and vectors. It has: {', '.join(found)[:200]}."
        )
    return {
        key: StoredArray.at(archive.open(f"{key}.npy"), f"{key} in {name}")
        for key in ("ids", "vectors")
        if f"{key}.npy" in archive.namelist()
    }
