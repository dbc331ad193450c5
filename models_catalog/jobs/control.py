"""Starting, cancelling, retrying and rescuing jobs."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from models_catalog.encoding import checked_encoding
from models_catalog.errors import InputError
from models_catalog.jobs.uploads import store_upload
from models_catalog.models import Job, JobState

# The lock of every job that changes the catalogue, or must see it unchanged.
CATALOGUE = "catalogue"
SILENT_FOR = timedelta(seconds=20)
MAX_RESUMES = 2
GAVE_UP = (
    f"Its worker died {MAX_RESUMES + 1} times while running it, perhaps for lack of memory. "
    "The server's log may say more."
)


def start_job(
    function: Callable[..., object],
    title: str,
    *,
    owner: User | None = None,
    page: str = "",
    lock: str = "",
    upload: UploadedFile | None = None,
    encoding: str = "",
    **arguments: Any,
) -> Job:
    """Have a worker call `function(progress, **arguments)`, and keep its result's `str()`.

    An upload adds the arguments `path` and `file_name`, and `encoding` holds for the tables that it
    reads. The function must be safe to call again after a crash. While the same job is still
    active, it is returned instead of a second one.
    """
    if checked_encoding(encoding):
        arguments["encoding"] = encoding
    name = f"{function.__module__}:{function.__name__}"
    job = Job(title=title, function=name, arguments=arguments, owner=owner, page=page, lock=lock)
    same = Job.objects.active().filter(function=name, arguments=arguments, owner=owner)
    if upload:
        job.upload, job.upload_name = store_upload(upload), upload.name or "the upload"
    elif twin := same.filter(cancel_requested=False).first():
        return twin
    job.save()
    _wake_worker()
    return job


def cancel_job(job: Job) -> None:
    """A waiting job stops at once, a running one when it next reports progress."""
    row = Job.objects.filter(id=job.id)
    row.waiting().update(state=JobState.CANCELLED, updated_at=timezone.now())
    row.running().update(cancel_requested=True)


def retry_job(job: Job) -> None:
    row = Job.objects.filter(id=job.id).stopped()
    if row.filter(upload="").exclude(upload_name="").exists():
        raise InputError(f"{job.upload_name} is no longer kept. Upload it again.")
    row.update(
        state=JobState.WAITING,
        cancel_requested=False,
        interruptions=0,
        message="",
        updated_at=timezone.now(),
    )
    _wake_worker()


def rescue_jobs() -> None:
    """Put back in line each job whose worker has fallen silent, or give it up."""
    now = timezone.now()
    lost = Job.objects.running().filter(updated_at__lt=now - SILENT_FOR)
    if lost.exists():
        lost.filter(cancel_requested=True).update(state=JobState.CANCELLED, updated_at=now)
        lost.filter(interruptions__gte=MAX_RESUMES).update(
            state=JobState.FAILED, message=GAVE_UP, updated_at=now
        )
        lost.update(state=JobState.WAITING, interruptions=F("interruptions") + 1, updated_at=now)


def _wake_worker() -> None:
    # Only a process that starts a job needs Celery.
    from models_catalog.jobs.broker import wake_worker

    transaction.on_commit(wake_worker, robust=True)
