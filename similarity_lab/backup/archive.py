"""One zip file that holds a whole installation: its rows and its data folder."""

import json
import os
import shutil
import zlib
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from labelling.labels.snapshot import read_snapshot
from models_catalog.catalogue.images import images_in_use
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.storage import data_path
from models_catalog.taste.store import prepare_taste
from similarity_lab.backup import tables

FORMAT_VERSION = 1
MANIFEST = "backup.json"
SECRET = "secret-key"


def back_up(target: Path, progress: Progress = silent) -> None:
    """Write the archive from one snapshot, without holding up the people who are playing."""
    if target.exists():
        raise InputError(f"{target} already exists. Give the backup a new name.")
    try:
        # Readable by its owner only, and under its real name only once it is whole.
        with NamedTemporaryFile(dir=target.parent, prefix=".backup-", delete=False) as draft:
            try:
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    _write(archive, progress)
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).rename(target)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write the backup {target}: {error.strerror}.") from error


def _write(archive: ZipFile, progress: Progress) -> None:
    with read_snapshot():
        migrations = tables.applied_migrations()
        manifest = {"format": FORMAT_VERSION, "migrations": migrations}
        archive.writestr(MANIFEST, json.dumps(manifest))
        # Files first, while an import has had the least time to replace them.
        progress("Saving the data folder")
        for file in _data_files():
            archive.write(file, f"data/{file.relative_to(settings.DATA_DIR).as_posix()}")
        schema = tables.tables_at(migrations)
        for done, table in enumerate(schema):
            progress("Saving the database", done, len(schema))
            with archive.open(_member(table), "w", force_zip64=True) as rows:
                tables.dump(table, rows)


def _data_files() -> list[Path]:
    """The key, and every file that a row refers to."""
    folders = list(Build.objects.usable().values_list("file", flat=True))
    for catalogue in Catalogue.objects.all():
        folders += [catalogue.ratings_folder, catalogue.search_folder]
    files = [data_path(SECRET), *sorted(filter(Path.is_file, images_in_use()))]
    for folder in map(data_path, filter(None, folders)):
        if not folder.is_dir():
            raise InputError(f"{folder} is missing. If an import was running, back up again.")
        files += [file for file in folder.rglob("*") if file.is_file()]
    return files


def restore(source: Path, progress: Progress = silent) -> None:
    """Load a backup into an installation that has no catalogue yet, on either database."""
    if (
        Catalogue._meta.db_table in connection.introspection.table_names()
        and Catalogue.objects.exists()
    ):
        raise InputError(
            "This installation already holds data, which a restore never overwrites. "
            "Point SIMLAB_DATA_DIR, and DATABASE_URL if you use it, at empty ones."
        )
    try:
        with (
            ZipFile(source) as archive,
            TemporaryDirectory(prefix="unpacking-", dir=settings.DATA_DIR) as scratch,
        ):
            migrations = _read_manifest(archive)
            progress("Unpacking")
            archive.extractall(scratch)
            _load(Path(scratch), migrations, progress)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{source} is not a backup, or is damaged: {error}.") from error
    except OSError as error:
        raise InputError(f"Cannot restore {source}: {error}.") from error
    progress("Upgrading the database")
    call_command("migrate", verbosity=0)
    if Catalogue.objects.filter(is_own=False).exists():
        prepare_taste(progress)


def _read_manifest(archive: ZipFile) -> list[tables.Migration]:
    if MANIFEST not in archive.namelist():
        raise BadZipFile(f"it has no {MANIFEST}")
    manifest = json.loads(archive.read(MANIFEST))
    # The first release had Django's admin, whose only table was a log.
    migrations = [(app, name) for app, name in manifest["migrations"] if app != "admin"]
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT_VERSION or not all(node in known for node in migrations):
        raise InputError("This backup was made by a newer Similarity Lab. Upgrade, then restore.")
    if (
        sum(member.file_size for member in archive.infolist())
        > shutil.disk_usage(settings.DATA_DIR).free
    ):
        raise InputError(f"There is not enough free space in {settings.DATA_DIR} to restore.")
    return migrations


def _load(unpacked: Path, migrations: list[tables.Migration], progress: Progress) -> None:
    # Rows go into the schema they came from; ordinary migrations then bring them up to date.
    MigrationExecutor(connection).migrate(migrations)
    schema = tables.tables_at(migrations)
    # Checked as rows arrive, each late movie would make SQLite scan all the cards.
    with connection.constraint_checks_disabled(), transaction.atomic():
        tables.empty(schema)
        for done, table in enumerate(schema):
            progress("Loading the database", done, len(schema))
            with (unpacked / _member(table)).open("rb") as rows:
                tables.load(table, rows)
        connection.check_constraints()
        tables.continue_numbering(schema)
        (unpacked / "data" / SECRET).chmod(0o600)
        (unpacked / "data").chmod(0o700)
        shutil.copytree(unpacked / "data", settings.DATA_DIR, dirs_exist_ok=True)


def _member(table: tables.Table) -> str:
    return f"tables/{table._meta.db_table}.jsonl"
