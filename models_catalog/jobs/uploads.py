"""Files that wait in the data folder for their job."""

from datetime import timedelta

from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from models_catalog.models import Job
from models_catalog.storage import data_path, new_name

# The largest MovieLens zip is about 250 MB.
MAX_UPLOAD_BYTES = 512 * 1024**2
KEPT_FOR_RETRY = timedelta(days=1)


def store_upload(upload: UploadedFile) -> str:
    return FileSystemStorage(data_path("")).save(new_name("uploads"), upload)


def discard_uploads(jobs: QuerySet[Job]) -> None:
    for id, upload in list(jobs.exclude(upload="").values_list("id", "upload")):
        data_path(upload).unlink(missing_ok=True)
        Job.objects.filter(id=id).update(upload="")


def discard_old_uploads() -> None:
    discard_uploads(Job.objects.stopped().filter(updated_at__lt=timezone.now() - KEPT_FOR_RETRY))
