"""An owner's uploaded files, kept for a day while their columns are chosen."""

import shutil
import time
from collections.abc import Mapping
from uuid import uuid4

from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from models_catalog.catalogue.own.options import Files, Given
from models_catalog.errors import InputError
from models_catalog.jobs.uploads import KEPT_FOR_RETRY
from models_catalog.storage import data_path


def store_draft(uploads: Mapping[str, UploadedFile | None]) -> str:
    """Keep uploads named as the fields of `Files`, and return the draft's name."""
    for old in data_path("drafts").glob("*"):
        if time.time() - old.stat().st_mtime > KEPT_FOR_RETRY.total_seconds():
            discard_draft(old.name)
    draft = uuid4().hex
    for role, upload in uploads.items():
        if upload:
            FileSystemStorage(data_path(f"drafts/{draft}/{role}")).save(upload.name, upload)
    return draft


def draft_files(draft: str) -> Files:
    files = {f.parent.name: Given(f, f.name) for f in data_path(f"drafts/{draft}").glob("*/*")}
    if "items" not in files:
        raise InputError("Those files are no longer kept. Upload them again.")
    return Files(**files)


def discard_draft(draft: str) -> None:
    shutil.rmtree(data_path(f"drafts/{draft}"), ignore_errors=True)
