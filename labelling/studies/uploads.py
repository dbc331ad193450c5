"""Starting the import of an uploaded file, from the console or the API.

`options` go to `start_job`: the page that shows the job, and the file's encoding.
"""

from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from labelling.access.ownership import require_own_name, upload_model
from labelling.models import Study
from labelling.studies.jobs import upload_labels
from models_catalog.catalogue.own.options import Options
from models_catalog.jobs.control import CATALOGUE, start_job
from models_catalog.jobs.drafts import draft_files
from models_catalog.jobs.kinds import import_draft
from models_catalog.jobs.packing import packed
from models_catalog.models import Job


def start_catalogue_upload(draft: str, chosen: Options, **options: Any) -> Job:
    title = f"Import {draft_files(draft).items.name}"[:200]
    options |= {"lock": CATALOGUE, "draft": draft, "options": asdict(chosen)}
    return start_job(import_draft, title, **options)


def start_model_upload(
    name: str, file: UploadedFile, owner: User, ids: UploadedFile | None = None, **options: Any
) -> Job:
    name = name.lower()
    require_own_name(owner, name)
    options |= {"lock": f"model {name}", "user_id": owner.id, "name": name}
    if ids:
        options["ids_name"] = ids.name
    with packed(file, ids) if ids else nullcontext(file) as upload:
        return start_job(upload_model, f"Import {name}", owner=owner, upload=upload, **options)


def start_label_upload(
    study: Study, file: UploadedFile, uniform: bool, owner: User, **options: Any
) -> Job:
    study.require_unconcluded()
    options |= {"lock": f"study {study.id}", "user_id": owner.id, "slug": study.slug}
    return start_job(
        upload_labels, "Import labels", owner=owner, upload=file, uniform=uniform, **options
    )
