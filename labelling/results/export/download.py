"""An export as one nameless temporary file, which a response can stream at any pace.

A slow client therefore holds no snapshot, and closing the file leaves nothing on the server.
"""

import shutil
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from labelling.results.export.bundle import write_bundle
from labelling.results.export.contents import Contents


class Download(NamedTuple):
    file: IO[bytes]
    name: str


def prepare_download(contents: Contents, single: str | None = None) -> Download:
    """The bundle as a zip, or only its file named `single`."""
    with TemporaryDirectory(prefix="similarity-lab-export-") as scratch:
        folder = Path(scratch)
        manifest = write_bundle(contents.single(single) if single else contents, folder)
        stem = "-".join([manifest.study, *manifest.marks])
        file = TemporaryFile()  # noqa: SIM115
        if single:
            with (folder / single).open("rb") as written:
                shutil.copyfileobj(written, file)
        else:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for name in manifest.names:
                    archive.write(folder / name, f"{stem}/{name}")
    file.seek(0)
    return Download(file, "-".join([stem, *PurePath(single).parts]) if single else f"{stem}.zip")
