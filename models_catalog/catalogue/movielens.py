"""Importing a MovieLens release by name, from a zip or from a folder."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from models_catalog.catalogue.download import RELEASES, download, release_named
from models_catalog.catalogue.install import Installed, install_catalogue
from models_catalog.catalogue.release_files import ReleaseFiles, files_in_folder, files_in_zip
from models_catalog.catalogue.release_tables import read_movies, read_ratings
from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.storage import data_path
from models_catalog.wording import counted, with_notes

SCRATCH = "unpacking-"
ABANDONED_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class ReleaseImport:
    release: str
    duplicate_movies: int
    duplicate_ratings: int
    unknown_ratings: int
    blank_ratings: int
    installed: Installed

    def __str__(self) -> str:
        installed, ratings = self.installed, self.installed.ratings
        summary = with_notes(
            f"Imported {self.release}: {counted(installed.movies, 'movie')} and "
            f"{counted(len(ratings.values), 'rating')} by "
            f"{counted(len(ratings.user_ids), 'user')}.",
            (self.duplicate_movies, "duplicate movie", "Skipped {}."),
            (
                self.duplicate_ratings,
                "duplicate rating",
                "Skipped {}; the last in the file stands.",
            ),
            (self.unknown_ratings, "rating", "Skipped {} whose movie is not in the release."),
            (self.blank_ratings, "blank rating", "Left out {}."),
            (installed.left_over, "earlier movie", "Kept {} that it lacks, without ratings."),
        )
        if installed.disputed:
            summary += (
                f" Skipped {counted(len(installed.disputed), 'movie')} and "
                f"{counted(installed.disputed_ratings, 'rating')} under an id that names another "
                f"movie here, such as {', '.join(map(str, installed.disputed[:3]))}. "
                "The earlier movie keeps such an id, without ratings."
            )
        if scale := ratings.other_scale():
            low, high = scale
            summary += f" Ratings run from {low:g} to {high:g}, which count as 0.5 to 5 stars."
        return summary


def import_movielens(
    source: str, progress: Progress = silent, *, name: str | None = None
) -> ReleaseImport:
    """Install the release at a path or, failing that, of that name. `name` is an upload's own."""
    Catalogue.refuse_own("Importing a release")
    try:
        _sweep_abandoned()
        # In the data folder, because the system's temporary folder may be small, or in memory.
        with TemporaryDirectory(prefix=SCRATCH, dir=data_path("")) as scratch:
            release, files = _locate(source, name or source, Path(scratch), progress)
            movies, duplicate_movies = read_movies(files)
            ids = [movie.id for movie in movies]
            ratings, blank, unknown, duplicates = read_ratings(files.ratings, ids, progress)
        installed = install_catalogue(release, movies, ratings, progress)
    except OSError as error:
        raise InputError(f"The import stopped, and changed nothing: {error}") from error
    return ReleaseImport(release, duplicate_movies, duplicates, unknown, blank, installed)


def _sweep_abandoned() -> None:
    """A killed import leaves its unpacked tables or unused arrays, which can take a gigabyte."""
    folders = {
        f for name in (f"{SCRATCH}*", "ratings/*/", "search/*/") for f in data_path("").glob(name)
    }
    in_use = Catalogue.objects.values_list("ratings_folder", "search_folder").first() or ()
    for folder in folders - set(map(data_path, in_use)):
        if all(
            time.time() - f.stat().st_mtime > ABANDONED_AFTER_SECONDS
            for f in (folder, *folder.iterdir())
        ):
            shutil.rmtree(folder, ignore_errors=True)


def _locate(source: str, name: str, scratch: Path, progress: Progress) -> tuple[str, ReleaseFiles]:
    path = Path(source).expanduser()
    if source and path.is_dir():
        files = files_in_folder(path)
        release = files.movies.path.resolve().parent.name
    elif path.is_file():
        release, files = Path(name).stem, files_in_zip(path, name, scratch, progress)
    elif named := release_named(source):
        archive = download(named, scratch, progress)
        release, files = named, files_in_zip(archive, f"{named}.zip", scratch, progress)
    else:
        raise InputError(
            f"There is no zip or folder {source!r}, and no release of that name. "
            f"The releases are {', '.join(RELEASES)}."
        )
    # A user's folder may happen to have the bundled sample's name.
    return f"{release} (imported)" if release == Catalogue.SAMPLE else release, files
