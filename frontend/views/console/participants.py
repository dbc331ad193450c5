"""A study's participants: their quality, their exclusion and their payment."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from frontend.views.console.access import StaffRequest, action, show, staff_page, submitted
from labelling.models import Study
from labelling.studies.changes import set_exclusion
from labelling.studies.payments import payments, payments_csv

PER_PAGE = 50
# Each column's heading, and the sign that sorts the most suspect participants to the top.
COLUMNS = {
    "tasks": ("Tasks", -1),
    "answers": ("Answers", -1),
    "seconds_per_answer": ("Pace", 1),
    "skip_rate": ("Skips", -1),
    "longest_run": ("Longest run", -1),
    "agreement": ("Agreement", 1),
    "attention_failed": ("Attention failed", -1),
}


@staff_page
def participants(request: StaffRequest, study: Study) -> HttpResponse:
    from labelling.results.quality import participant_quality

    rows: list[Any] = participant_quality(study)
    if (sort := request.GET.get("sort", "")) in COLUMNS:
        rows.sort(key=lambda row: (row[sort] is None, (row[sort] or 0) * COLUMNS[sort][1]))
    return show(
        request,
        "participants",
        study=study,
        page=Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        columns=COLUMNS,
        sort=sort,
        excluded=sum(bool(row["exclusion_reason"]) for row in rows),
    )


@staff_page
@action("participants")
def exclude(request: StaffRequest, study: Study, id: int) -> HttpResponse:
    participant = get_object_or_404(study.participants, id=id)
    including = "include" in request.POST
    asked = {} if including else submitted(request, reason=forms.CharField(max_length=300))
    set_exclusion(participant, asked.get("reason", ""))
    messages.success(request, f"{participant} {'counts again' if including else 'is excluded'}.")
    return redirect(f"{request.page}?{urlencode(request.GET.dict())}")


@staff_page
def payment_list(request: StaffRequest, study: Study) -> HttpResponse:
    rows = list(payments(study))
    return show(
        request,
        "payments",
        study=study,
        page=Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        completed=sum(bool(row.completed_at) for row in rows),
    )


@staff_page
def payment_file(request: StaffRequest, study: Study) -> HttpResponse:
    name = {"Content-Disposition": f'attachment; filename="{study.slug}-payments.csv"'}
    return HttpResponse(payments_csv(study), content_type="text/csv", headers=name)


urlpatterns = [
    path("studies/<slug:slug>/participants/", participants, name="participants"),
    path("studies/<slug:slug>/participants/<int:id>/exclusion/", exclude, name="exclude"),
    path("studies/<slug:slug>/payments/", payment_list, name="payments"),
    path("studies/<slug:slug>/payments.csv", payment_file, name="payments-csv"),
]
