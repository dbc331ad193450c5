"""Who may see a console page, and what its forms share."""

from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from labelling.models import Study
from models_catalog.errors import InputError
from models_catalog.jobs.control import rescue_jobs, start_job
from models_catalog.jobs.uploads import MAX_UPLOAD_BYTES
from models_catalog.models import Job

View = Callable[..., HttpResponse]
JOBS_SHOWN = 4


class StaffRequest(HttpRequest):
    user: User
    # Set for an action: the page that it returns to.
    page: str


def staff_page(view: View) -> View:
    """For experimenters and admins. A `slug` in the URL reaches the view as a study of theirs."""

    @never_cache
    @wraps(view)
    def checked(request: StaffRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return _to_sign_in(request)
        if not request.user.is_staff:
            raise PermissionDenied("The console is for experimenters.")
        if slug := arguments.pop("slug", None):
            studies = Study.objects.managed_by(request.user)
            arguments["study"] = get_object_or_404(studies, slug=slug)
        return view(request, **arguments)

    return checked


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    """Signing in must end on a page, so a button or a download leads back to the one it was on."""
    is_download = PurePosixPath(request.path).suffix or "format" in request.GET
    if request.method == "POST":
        messages.error(request, "You were signed out, so nothing was done. Sign in and try again.")
    elif not is_download:
        return redirect_to_login(request.get_full_path())
    return redirect_to_login(request.headers.get("Referer") or request.get_full_path())


def admin_page(view: View) -> View:
    @staff_page
    @wraps(view)
    def checked(request: StaffRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied("Only an admin can do this.")
        return view(request, **arguments)

    return checked


def action(page: str) -> Callable[[Callable[..., HttpResponse | None]], View]:
    """A POST that returns to the page of this name, which shows any InputError."""

    def decorate(view: Callable[..., HttpResponse | None]) -> View:
        @wraps(view)
        def act(request: StaffRequest, **arguments: Any) -> HttpResponse:
            study = arguments.get("study")
            request.page = reverse(page, args=[study.slug] if study else [])
            if request.method != "POST":
                return HttpResponseRedirect(request.page, status=303)
            try:
                return view(request, **arguments) or redirect(request.page)
            except InputError as error:
                messages.error(request, str(error))
                return redirect(request.page)

        return act

    return decorate


def submitted(request: HttpRequest, **fields: forms.Field) -> dict[str, Any]:
    """The request's values for these fields, or an InputError that names the faulty ones."""
    form = forms.Form(request.POST, request.FILES, label_suffix="")
    form.fields.update(fields)
    if not form.is_valid():
        raise InputError(" ".join(f"{f.label}: {error}" for f in form for error in f.errors))
    return form.cleaned_data


def require_valid(form: forms.BaseForm) -> None:
    """For a form whose errors make sense without their fields' names."""
    if not form.is_valid():
        raise InputError(" ".join(str(error) for field in form for error in field.errors))


def launch(request: StaffRequest, function: Callable[..., object], title: str, **more: Any) -> None:
    """Start a job from an action. It shows wherever that page includes console/jobs.html."""
    start_job(function, title, **job_options(request), **more)


def job_options(request: StaffRequest) -> dict[str, Any]:
    """What an action tells `start_job`. Each form with console/file.html has an encoding."""
    encoding = request.POST.get("encoding", "").strip()
    return {"owner": request.user, "page": request.page, "encoding": encoding}


def show(request: StaffRequest, template: str, **context: Any) -> HttpResponse:
    rescue_jobs()
    jobs = Job.objects.visible_to(request.user).filter(page=request.path).order_by("-id")
    shown = {*jobs.active(), *jobs[:JOBS_SHOWN]}
    shared = {"jobs": sorted(shown, key=lambda job: -job.id), "upload_limit": MAX_UPLOAD_BYTES}
    return render(request, f"frontend/console/{template}.html", shared | context)
