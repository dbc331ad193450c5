"""Finding a MovieLens release's tables in a folder or a zip."""

import re
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from models_catalog.errors import InputError
from models_catalog.progress import Progress
from models_catalog.tables.limits import check_size

# The movies' and the ratings' file in each generation of releases.
GENERATIONS = [("movies.csv", "ratings.csv"), ("movies.dat", "ratings.dat"), ("u.item", "u.data")]
LINKS_FILE = "links.csv"
# Any of these may stand for ".csv".
OTHER_FORMATS = re.compile(r"\.(tsv|parquet|jsonl|ndjson|json|xlsx)$")


@dataclass(frozen=True)
class ReleaseFile:
    path: Path
    # What the user knows it as, which for a zip's member is not where it was unpacked.
    name: str

    @property
    def role(self) -> str:
        return _role(self.path.name)


@dataclass(frozen=True)
class ReleaseFiles:
    movies: ReleaseFile
    ratings: ReleaseFile
    links: ReleaseFile | None = None


def files_in_folder(folder: Path) -> ReleaseFiles:
    paths = [*folder.glob("*"), *folder.glob("*/*")]
    chosen = _choose([path.relative_to(folder).as_posix() for path in paths], str(folder))
    return ReleaseFiles(*(ReleaseFile(folder / name, str(folder / name)) for name in chosen))


def files_in_zip(path: Path, name: str, scratch: Path, progress: Progress) -> ReleaseFiles:
    """Unpack only the tables that are needed, under names of our own choosing."""
    try:
        with ZipFile(path) as archive:
            members = _choose(archive.namelist(), name)
            # ZipFile never yields more than a member's stated size.
            check_size(f"Unzipped, {name}", sum(archive.getinfo(m).file_size for m in members))
            progress(f"Unpacking {Path(name).name}")
            files = [ReleaseFile(scratch / _file_name(m), f"{name}/{m}") for m in members]
            for member, file in zip(members, files, strict=True):
                with archive.open(member) as packed, file.path.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked, 1 << 20)
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be read as a zip ({error}). Give a release's zip or its folder."
        ) from error
    return ReleaseFiles(*files)


def _file_name(member: str) -> str:
    return PurePosixPath(member).name.lower()


def _role(member: str) -> str:
    """The name that a release gives this table: ratings.csv for Ratings.parquet."""
    return OTHER_FORMATS.sub(".csv", _file_name(member).removesuffix(".gz"))


def _choose(members: list[str], source: str) -> list[str]:
    """The movies', the ratings' and any links' file of the one release nearest the top."""
    folders: dict[PurePosixPath, dict[str, str]] = {}
    # The published file comes last, so that it wins over copies in other formats.
    for member in sorted(members, key=lambda m: (_role(m) == _file_name(m), m)):
        folders.setdefault(PurePosixPath(member).parent, {})[_role(member)] = member
    releases = {
        folder: [files[name] for name in (*pair, LINKS_FILE) if name in files]
        for folder, files in folders.items()
        for pair in reversed(GENERATIONS)
        if files.keys() >= set(pair)
    }
    if not releases:
        expected = ", or ".join(" and ".join(pair) for pair in GENERATIONS)
        raise InputError(f"{source} holds no MovieLens release. It needs {expected}.")
    depth = min(len(folder.parts) for folder in releases)
    nearest = sorted(folder for folder in releases if len(folder.parts) == depth)
    if len(nearest) > 1:
        names = ", ".join(map(str, nearest))
        raise InputError(f"{source} holds several releases ({names}). Give one of them.")
    return releases[nearest[0]]
