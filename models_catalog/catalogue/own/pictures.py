"""Finding each item's picture in a folder or a zip, checking it and making it small."""

import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from PIL import Image, ImageOps

from models_catalog.catalogue.facts import WEB_SCHEMES
from models_catalog.catalogue.images import store_image
from models_catalog.catalogue.own.options import Given
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.progress import Progress

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
SUFFIXES = {".jpg", ".tif", *(f".{format.lower()}" for format in FORMATS)}
MAX_PICTURE_BYTES, MAX_PIXELS = 30 * 1024**2, 50_000_000
LONGEST_SIDE = 720
UNREADABLE = (
    OSError, ValueError, SyntaxError, EOFError, RuntimeError, BadZipFile, zlib.error,
    Image.DecompressionBombError,
)  # fmt: skip


class Pictures:
    """A folder's or a zip's files. A cell only chooses among them, so it can reach no other."""

    def __init__(self, source: Path | ZipFile) -> None:
        self._source = source
        if isinstance(source, ZipFile):
            names = [member.filename for member in source.infolist() if not member.is_dir()]
        else:
            names = [f.relative_to(source).as_posix() for f in source.rglob("*") if f.is_file()]
        self._by_ending: dict[str, set[str]] = {}
        self._by_stem: dict[str, str] = {}
        for name in sorted(names):
            path = PurePosixPath(normalize("NFC", name))
            for start in range(len(path.parts)):
                self._by_ending.setdefault("/".join(path.parts[start:]).casefold(), set()).add(name)
            if path.suffix.lower() in SUFFIXES:
                self._by_stem.setdefault(path.stem, name)

    def find(self, item: Movie) -> str | None:
        """The one file whose path ends as the item's cell does, or else one named after its id."""
        parts = item.poster_url.replace("\\", "/").casefold().split("/")
        for start in range(0 if is_address(item.poster_url) else len(parts)):
            if len(names := self._by_ending.get("/".join(parts[start:]), set())) == 1:
                return next(iter(names))
        return self._by_stem.get(item.key)

    def shrunk(self, name: str) -> bytes | None:
        """The picture as a JPEG of ours, without its metadata. None if it is not a sound one."""
        try:
            with self._open(name) as file:
                content = file.read(MAX_PICTURE_BYTES + 1)
            image = Image.open(BytesIO(content), formats=FORMATS)
            if len(content) > MAX_PICTURE_BYTES or image.width * image.height > MAX_PIXELS:
                return None
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            small = ImageOps.exif_transpose(image).convert("RGBA")
            small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        except UNREADABLE:
            return None
        flat, jpeg = Image.new("RGB", small.size, "white"), BytesIO()
        flat.paste(small, mask=small)
        flat.save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()

    def _open(self, name: str) -> IO[bytes]:
        source = self._source
        return source.open(name) if isinstance(source, ZipFile) else (source / name).open("rb")


@dataclass
class Missed:
    """Cells that name no file, and files that are no picture."""

    absent: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)


def is_address(cell: str) -> bool:
    return cell.lower().startswith(WEB_SCHEMES)


@contextmanager
def open_pictures(given: Given | None) -> Iterator[Pictures | None]:
    if given is None or given.path.is_dir():
        yield Pictures(given.path) if given else None
        return
    try:
        archive = ZipFile(given.path)
    except (BadZipFile, OSError, NotImplementedError) as error:
        raise InputError(f"{given.name} is neither a folder nor a zip of images.") from error
    with archive:
        yield Pictures(archive)


def attach_pictures(items: list[Movie], given: Given | None, progress: Progress) -> Missed:
    """Make each `poster_url` that of a stored picture, a web address, or empty."""
    missed, stored = Missed(), dict[str, str]()
    with open_pictures(given) as pictures:
        for done, item in enumerate(items):
            name = pictures.find(item) if pictures else None
            if pictures and name and name not in stored:
                progress("Resizing images", done, len(items))
                jpeg = pictures.shrunk(name)
                stored[name] = store_image(jpeg) if jpeg else ""
            address = item.poster_url if is_address(item.poster_url) else ""
            if item.poster_url and not address and not name:
                missed.absent.append(item.poster_url)
            item.poster_url = stored.get(name or "") or address
    missed.unreadable = [name for name, url in stored.items() if not url]
    if given and not any(stored.values()):
        raise InputError(
            f"{given.name} holds no readable picture of any item. Name each file after its item's "
            f"id, such as {items[0].key}.jpg, or give the files' names in an image column."
        )
    return missed


def inline_picture(item: Movie, given: Given | None) -> str:
    """The item's picture as an address that needs nothing stored, for a preview."""
    with open_pictures(given) as pictures:
        if pictures and (name := pictures.find(item)) and (jpeg := pictures.shrunk(name)):
            return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return item.poster_url if is_address(item.poster_url) else ""
