import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from models_catalog.errors import InputError
from models_catalog.jobs import control
from models_catalog.jobs.control import cancel_job, rescue_jobs, retry_job, start_job
from models_catalog.jobs.running import claim_job, run_job, run_waiting_jobs
from models_catalog.jobs.uploads import KEPT_FOR_RETRY
from models_catalog.models import Job
from tests.models_catalog.jobs import work

pytestmark = pytest.mark.django_db


def run(function, content):
    job = start_job(function, "Work", upload=SimpleUploadedFile("mine.csv", content))
    assert "mine" not in job.upload
    run_waiting_jobs()
    return Job.objects.get(id=job.id)


def age(by):
    Job.objects.update(updated_at=timezone.now() - by)


@pytest.mark.parametrize(
    ("content", "state", "message"),
    [(b"hello", "done", "mine.csv says hello"), (b"", "failed", "mine.csv is empty.")],
)
def test_a_job_tells_how_it_ended_and_removes_its_upload(data_dir, content, state, message):
    job = run(work.read, content)
    assert (job.state, job.message, job.can_retry) == (state, message, False)
    assert list(data_dir.glob("uploads/*")) == []


def test_a_crash_hides_its_text_and_keeps_the_upload_for_a_day(data_dir):
    job = run(work.crash, b"hello")
    assert job.state == "failed" and "ConnectionError" in job.message and "hush" not in job.message
    assert job.can_retry
    age(KEPT_FOR_RETRY)
    run_waiting_jobs()
    assert list(data_dir.glob("uploads/*")) == []
    with pytest.raises(InputError, match="Upload it again"):
        retry_job(job)


def test_jobs_with_one_lock_take_turns_while_others_pass(tmp_path):
    first, second, free = (
        start_job(work.wait_for, "Work", lock=lock, gate=str(gate))
        for lock, gate in [("a", tmp_path), ("a", tmp_path.parent), ("", "/")]
    )
    running = claim_job()
    assert [running, claim_job(), claim_job()] == [first, free, None]
    run_job(running)
    assert claim_job() == second


def test_a_double_click_starts_one_job_which_can_be_cancelled_and_retried():
    job = start_job(work.wait_for, "Work", gate="/")
    assert start_job(work.wait_for, "Work", gate="/") == job
    cancel_job(job)
    assert claim_job() is None
    retry_job(job)
    assert claim_job() == job


def test_a_worker_given_up_for_dead_cannot_end_its_successors_run():
    start_job(work.wait_for, "Work", gate="/")
    stale = claim_job()
    age(control.SILENT_FOR)
    rescue_jobs()
    assert claim_job() == stale
    run_job(stale)
    assert Job.objects.get().state == "running"


def test_a_job_that_keeps_killing_its_worker_fails_visibly():
    start_job(work.crash, "Work")
    for _ in range(control.MAX_RESUMES + 1):
        assert claim_job()
        age(control.SILENT_FOR)
        rescue_jobs()
    assert Job.objects.values_list("state", "message").get() == ("failed", control.GAVE_UP)
