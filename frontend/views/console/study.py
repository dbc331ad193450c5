"""A study's overview, and what can be done from it."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from frontend.views.console.access import (
    StaffRequest,
    action,
    job_options,
    launch,
    show,
    staff_page,
    submitted,
)
from frontend.views.console.once import once
from labelling.analysis.report.verdict import why_hopeless
from labelling.labels.batches import list_imports
from labelling.models import Status, Study
from labelling.models.platforms import PLACEHOLDERS
from labelling.play.accounts import MAX_BATCH, create_accounts
from labelling.studies.assistant import describe_assistant
from labelling.studies.concluding import settle
from labelling.studies.creating import coverage
from labelling.studies.jobs import remove_labels
from labelling.studies.life_cycle import delete_study, set_status
from labelling.studies.movie_set import list_movie_set
from labelling.studies.preview import create_preview
from labelling.studies.uploads import start_label_upload


def study_link(request: HttpRequest, study: Study) -> str:
    """The link to hand out, with the placeholder that the recruiting platform fills in."""
    site = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    link = site + study.get_absolute_url()
    if not study.id_parameter:
        return link
    return f"{link}?{study.id_parameter}={PLACEHOLDERS.get(study.platform, '')}"


@staff_page
def overview(request: StaffRequest, study: Study) -> HttpResponse:
    settle(study)
    movies = list_movie_set(study.pools) if study.fixed_movies and not study.purged else []
    return show(
        request,
        "study",
        study=study,
        link=study_link(request, study),
        is_public=bool(settings.PUBLIC_URL),
        coverage=None if study.purged else coverage(study.pools),
        warnings=why_hopeless(study.plan),
        max_batch=MAX_BATCH,
        movies=movies,
        unplayable=[(movie, models) for movie, models in movies if models],
        assistant=describe_assistant(study),
        judge_model=settings.JUDGE_URL and settings.JUDGE_MODEL,
        imports=[] if study.concluded_at else list_imports(study),
    )


@staff_page
@action("console-study")
def change_status(request: StaffRequest, study: Study) -> None:
    set_status(study, submitted(request, status=forms.ChoiceField(choices=Status))["status"])
    messages.success(request, f"The study is {study.status}.")


@staff_page
@action("console-study")
def preview(request: StaffRequest, study: Study) -> HttpResponse:
    return redirect(create_preview(study))


@staff_page
@action("console-study")
@once("Those accounts were already made: see your downloads. For more, press the button again.")
def accounts(request: StaffRequest, study: Study) -> HttpResponse:
    table = create_accounts(study, submitted(request, count=forms.IntegerField())["count"])
    name = {"Content-Disposition": f'attachment; filename="{study.slug}-accounts.csv"'}
    return HttpResponse(table, content_type="text/csv", headers=name)


@staff_page
@action("console-study")
@once()
def labels(request: StaffRequest, study: Study) -> None:
    given = submitted(request, file=forms.FileField(), uniform=forms.BooleanField(required=False))
    start_label_upload(study, given["file"], given["uniform"], **job_options(request))


@staff_page
@action("console-study")
@once()
def remove_import(request: StaffRequest, study: Study, id: int) -> None:
    get_object_or_404(study.batches, id=id)
    study.require_unconcluded()
    arguments: dict[str, Any] = {"user_id": request.user.id, "slug": study.slug, "batch_id": id}
    launch(request, remove_labels, "Remove an import", lock=f"study {study.id}", **arguments)


@staff_page
@action("console-study")
def delete(request: StaffRequest, study: Study) -> HttpResponse:
    delete_study(study)
    messages.success(request, f"Deleted {study.slug}.")
    return redirect("console")


urlpatterns = [
    path("studies/<slug:slug>/", overview, name="console-study"),
    path("studies/<slug:slug>/status/", change_status, name="study-status"),
    path("studies/<slug:slug>/preview/", preview, name="study-preview"),
    path("studies/<slug:slug>/accounts/", accounts, name="study-accounts"),
    path("studies/<slug:slug>/labels/", labels, name="study-labels"),
    path("studies/<slug:slug>/imports/<int:id>/remove/", remove_import, name="remove-import"),
    path("studies/<slug:slug>/delete/", delete, name="study-delete"),
]
