"""Giving a study a machine judge's answers."""

from django import forms
from django.urls import path

from frontend.views.console.access import StaffRequest, action, launch, staff_page, submitted
from frontend.views.console.once import once
from labelling.judges.jobs import judge, upload_predictions
from labelling.judges.naming import judge_named
from labelling.models import Study


@staff_page
@action("console-study")
@once()
def import_file(request: StaffRequest, study: Study) -> None:
    given = submitted(request, file=forms.FileField(), machine=forms.CharField())
    judge_named(study, given["machine"])
    arguments = {"user_id": request.user.id, "slug": study.slug, "name": given["machine"]}
    title, lock = "Import a machine's answers", f"study {study.id}"
    launch(request, upload_predictions, title, lock=lock, upload=given["file"], **arguments)


@staff_page
@action("console-study")
def ask(request: StaffRequest, study: Study) -> None:
    name = forms.SlugField(max_length=50, required=False)
    given = submitted(request, name=name, limit=forms.IntegerField(min_value=1))
    arguments = {"user_id": request.user.id, "slug": study.slug, **given}
    # One at a time, or two studies could both pay for a pair.
    launch(request, judge, "Ask the judge", lock="judge", **arguments)


urlpatterns = [
    path("studies/<slug:slug>/judges/import/", import_file, name="import-judge"),
    path("studies/<slug:slug>/judges/ask/", ask, name="ask-judge"),
]
