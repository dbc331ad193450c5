"""Exporting into a folder that may hold an earlier export and the user's own files."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from labelling.results.export.bundle import write_bundle
from labelling.results.export.contents import Contents
from labelling.results.export.manifest import MANIFEST, Manifest, checksum
from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent

UNFINISHED = ".unfinished-export-"


def export_to_folder(contents: Contents, folder: Path, progress: Progress = silent) -> Manifest:
    """Replace the whole of any earlier export, since it may hold answers that were withdrawn."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = _replaceable_files(contents, folder)
        # Left by an export that was killed.
        for leftover in folder.glob(f"{UNFINISHED}*"):
            shutil.rmtree(leftover)
        with TemporaryDirectory(prefix=UNFINISHED, dir=folder) as staging:
            manifest = write_bundle(contents, Path(staging), progress)
            _swap(earlier, manifest, Path(staging), folder)
    except OSError as error:
        raise InputError(f"Cannot export to {folder}: {error.strerror or error}.") from error
    finally:
        if is_new:
            _remove_if_empty(folder)
    return manifest


def _replaceable_files(contents: Contents, folder: Path) -> list[Path]:
    """The earlier export's files. Raises if this export would destroy anything else."""
    manifest = Manifest.found_in(folder)
    if manifest and manifest.study != contents.study.slug:
        raise InputError(f"{folder} holds an export of {manifest.study}. Choose another folder.")
    ours = {
        path: sha256
        for name, sha256 in (manifest.sha256 if manifest else {}).items()
        if (path := folder / name).is_file() and path.resolve().is_relative_to(folder.resolve())
    }
    for path, sha256 in ours.items():
        if checksum(path) != sha256:
            raise InputError(
                f"{path} was edited after its export. Move it, or choose another folder."
            )
    wanted = [folder / file.name for file in contents.files] + [folder / MANIFEST] * (not manifest)
    for path in wanted:
        in_the_way = path.parent if path.parent.is_file() else path
        if in_the_way.exists() and in_the_way not in ours:
            raise InputError(
                f"{in_the_way} is not from an earlier export. Move it, or choose another folder."
            )
    return list(ours)


def _swap(earlier: list[Path], manifest: Manifest, staging: Path, folder: Path) -> None:
    """In this order, the manifest lists every file of ours at every moment."""
    for path in earlier:
        path.unlink()
    for parent in {path.parent for path in earlier} - {folder}:
        _remove_if_empty(parent)
    for name in manifest.names:
        (folder / name).parent.mkdir(exist_ok=True)
        (staging / name).replace(folder / name)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
