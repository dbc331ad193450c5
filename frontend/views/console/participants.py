"""A study's participants: their quality and their exclusion."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path

from frontend.views.console.access import StaffRequest, action, show, staff_page, submitted
from labelling.analysis.report.quality import participant_quality
from labelling.analysis.report.wording import counted
from labelling.labels.loading import load_labels
from labelling.models import Study
from labelling.studies import exclusions
from labelling.studies.headcount import counted_ids
from models_catalog.errors import InputError

PER_PAGE = 50
# Each column's heading, and the sign that sorts the most suspect participants to the top.
COLUMNS = {
    "tasks": ("Tasks", -1),
    "tasks_set_aside": ("Set aside", -1),
    "answers": ("Answers", -1),
    "seconds_per_answer": ("Pace", 1),
    "skip_rate": ("Skips", -1),
    "longest_run": ("Longest run", -1),
    "agreement": ("Agreement", 1),
    "attention_failed": ("Attention failed", -1),
}


@staff_page
def participants(request: StaffRequest, study: Study) -> HttpResponse:
    table, joined = (
        load_labels(study),
        set(study.participants.joined().values_list("id", flat=True)),
    )
    rows: list[Any] = [row for row in participant_quality(table) if row["id"] in joined]
    if (sort := request.GET.get("sort", "")) in COLUMNS:
        rows.sort(key=lambda row: (row[sort] is None, (row[sort] or 0) * COLUMNS[sort][1]))
    return show(
        request,
        "participants",
        study=study,
        page=Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        counting=counted_ids(table),
        unused=len(table.judges) - len(rows),
        columns=COLUMNS,
        sort=sort,
        excluded=sum(bool(row["exclusion_reason"]) for row in rows),
        set_aside=[row["id"] for row in rows if row["tasks_set_aside"]],
    )


@staff_page
@action("participants")
def rule(request: StaffRequest, study: Study) -> HttpResponse:
    """Exclude or admit the chosen participants. One value may hold many ids."""
    texts = " ".join(request.POST.getlist("chosen")).split()
    ids = {int(text[:18]) for text in texts if text.isdecimal()}
    if not ids:
        raise InputError("Tick at least one participant.")
    if "exclude" in request.POST:
        reason = submitted(request, reason=forms.CharField(max_length=300))["reason"]
        exclusions.exclude(study, ids, reason)
    else:
        exclusions.admit(study, ids, despite_screening="admit" in request.POST)
    done = "Excluded" if "exclude" in request.POST else "Admitted"
    messages.success(request, f"{done} {counted(len(ids), 'participant')}.")
    return redirect(f"{request.page}?{urlencode(request.GET.dict())}")


urlpatterns = [
    path("studies/<slug:slug>/participants/", participants, name="participants"),
    path("studies/<slug:slug>/participants/exclusions/", rule, name="exclusions"),
]
