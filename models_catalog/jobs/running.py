"""The worker's side: claim a job, run it, and record how it ended."""

import logging
from pkgutil import resolve_name

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from models_catalog.encoding import reading_tables
from models_catalog.errors import InputError, after_kept
from models_catalog.jobs.control import rescue_jobs
from models_catalog.jobs.heartbeat import Cancelled, Heartbeat, this_run
from models_catalog.jobs.uploads import discard_old_uploads, discard_uploads
from models_catalog.models import Job, JobState
from models_catalog.storage import data_path

logger = logging.getLogger(__name__)


def run_waiting_jobs() -> None:
    rescue_jobs()
    discard_old_uploads()
    while job := claim_job():
        run_job(job)


def claim_job() -> Job | None:
    """Take the oldest job that is free to run. Of workers that race for one, only one gets it."""
    held = Job.objects.running().exclude(lock="").values("lock")
    for job in Job.objects.waiting().exclude(lock__in=held).order_by("id"):
        row = Job.objects.waiting().filter(id=job.id, run=job.run)
        try:
            with transaction.atomic():
                claimed = row.update(
                    state=JobState.RUNNING,
                    run=F("run") + 1,
                    step="",
                    total=None,
                    updated_at=timezone.now(),
                )
        except IntegrityError:
            continue  # Another worker has just taken its lock.
        if claimed:
            job.run += 1
            return job
    return None


def run_job(job: Job) -> None:
    upload = {"path": data_path(job.upload), "file_name": job.upload_name} if job.upload else {}
    arguments = job.arguments | upload
    encoding, upload_is_spent = arguments.pop("encoding", ""), True
    remarks: list[str] = []
    try:
        with Heartbeat(job) as heartbeat, reading_tables(encoding) as remarks:
            summary = resolve_name(job.function)(heartbeat.progress, **arguments)
        state, message = JobState.DONE, "\n".join([str(summary), *remarks])
    except InputError as error:
        state, message = JobState.FAILED, after_kept(error, " ".join([str(error), *remarks]))
    except Cancelled as error:
        state, message, upload_is_spent = JobState.CANCELLED, after_kept(error, ""), False
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.id, job.title)
        # Only its kind is shown, as its text may quote an address with a key in it.
        message = f"An unexpected {type(error).__name__} stopped it. The server's log says more."
        state, message, upload_is_spent = JobState.FAILED, after_kept(error, message), False
    # PostgreSQL cannot store the NUL that a message may quote from a file.
    message = message.replace("\0", "")
    with transaction.atomic():
        ended = this_run(job).update(state=state, message=message, updated_at=timezone.now())
        if ended and upload_is_spent:
            discard_uploads(Job.objects.filter(id=job.id))
