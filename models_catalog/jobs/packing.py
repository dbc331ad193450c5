"""A job keeps one upload, so two files travel to it as one archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZipFile

from django.core.files.uploadedfile import UploadedFile

from models_catalog.storage import data_path


@contextmanager
def packed(*uploads: UploadedFile) -> Iterator[UploadedFile]:
    """It goes by the name of the first."""
    with TemporaryFile(dir=data_path("")) as file:
        with ZipFile(file, "w") as archive:
            for number, upload in enumerate(uploads):
                with archive.open(str(number), "w") as member:
                    member.writelines(upload.chunks())
        yield UploadedFile(file, uploads[0].name, size=file.tell())


@contextmanager
def unpacked(path: Path) -> Iterator[list[Path]]:
    with (
        TemporaryDirectory(prefix="unpacking-", dir=data_path("")) as folder,
        ZipFile(path) as archive,
    ):
        yield [Path(archive.extract(member, folder)) for member in archive.namelist()]
