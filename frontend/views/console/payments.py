"""A study's payment list, and the files made of it."""

from decimal import Decimal

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from frontend.views.console.access import StaffRequest, action, show, staff_page, submitted
from labelling.models import Study
from labelling.studies.payments import (
    Payment,
    approval_list,
    bonus_list,
    payable,
    payments,
    payments_csv,
)

PER_PAGE = 50


@staff_page
def payment_list(request: StaffRequest, study: Study) -> HttpResponse:
    rows = payments(study)
    earned = payable(rows, despite_doubt=True)
    return show(
        request,
        "payments",
        study=study,
        page=Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        work_done=sum(row.work_done for row in rows),
        in_doubt=sum(row.in_doubt for row in earned),
        repeats=sum(bool(row.other_accounts) for row in rows),
    )


@staff_page
def payment_file(request: StaffRequest, study: Study) -> HttpResponse:
    return _download(f"{study.slug}-payments.csv", payments_csv(study), "text/csv")


@staff_page
@action("payments")
def approvals(request: StaffRequest, study: Study) -> HttpResponse:
    return _download(f"{study.slug}-approvals.txt", approval_list(_chosen(request, study)))


@staff_page
@action("payments")
def bonuses(request: StaffRequest, study: Study) -> HttpResponse:
    bonus = forms.DecimalField(min_value=Decimal("0.01"), max_digits=6, decimal_places=2)
    amount = submitted(request, bonus=bonus)["bonus"]
    text = bonus_list(_chosen(request, study), amount, per_task=request.POST.get("per") == "task")
    return _download(f"{study.slug}-bonuses.txt", text)


def _chosen(request: StaffRequest, study: Study) -> list[Payment]:
    return payable(payments(study), despite_doubt="despite_doubt" in request.POST)


def _download(name: str, content: str | bytes, kind: str = "text/plain") -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type=kind, headers=headers)


urlpatterns = [
    path("studies/<slug:slug>/payments/", payment_list, name="payments"),
    path("studies/<slug:slug>/payments.csv", payment_file, name="payments-csv"),
    path("studies/<slug:slug>/payments/approvals/", approvals, name="payment-approvals"),
    path("studies/<slug:slug>/payments/bonuses/", bonuses, name="payment-bonuses"),
]
