"""Following, cancelling and retrying a job."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from frontend.views.console.access import StaffRequest, action, staff_page
from models_catalog.jobs.control import cancel_job, rescue_jobs, retry_job
from models_catalog.models import Job


@staff_page
def job_card(request: StaffRequest, id: int) -> HttpResponse:
    rescue_jobs()
    return render(request, "frontend/console/job.html", {"job": _job(request, id)})


@staff_page
@action("console")
def cancel(request: StaffRequest, id: int) -> None:
    cancel_job(_job(request, id))


@staff_page
@action("console")
def retry(request: StaffRequest, id: int) -> None:
    retry_job(_job(request, id))


def _job(request: StaffRequest, id: int) -> Job:
    """The user's job, to whose page an action then returns."""
    job = get_object_or_404(Job.objects.visible_to(request.user), id=id)
    request.page = job.page or "console"
    return job


urlpatterns = [
    path("jobs/<int:id>/", job_card, name="job"),
    path("jobs/<int:id>/cancel/", cancel, name="cancel-job"),
    path("jobs/<int:id>/retry/", retry, name="retry-job"),
]
