"""Scoring the models against judged pairs, and training one on them."""

from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.urls import path

from frontend.views.console.access import StaffRequest, action, launch, show, staff_page, submitted
from frontend.views.console.once import once
from labelling.access.ownership import builds_for
from labelling.models import Bench, Study
from labelling.results.evaluation import jobs, text
from labelling.results.evaluation.shapes import Evaluation
from models_catalog.jobs.control import CATALOGUE

WORK = {"evaluate": (jobs.evaluate, "Evaluate the models"), "train": (jobs.train, "Train a model")}


@staff_page
def evaluation(request: StaffRequest, study: Study | None = None) -> HttpResponse:
    bench = Bench.objects.filter(owner=request.user, study=study).first() or Bench()
    context: dict[str, Any] = {}
    if result := bench.evaluation:
        if request.GET.get("format") == "json":
            name = {"Content-Disposition": 'attachment; filename="evaluation.json"'}
            return JsonResponse(result, headers=name)
        context |= {
            "summary": text.labels_summary(result),
            "notes": text.evaluation_notes(result),
            "stale": _stale_notes(request, result, study),
            "findings": text.findings(result, study),
            "follow_up": text.follow_up_models(result, study),
            **text.evaluation_listings(result),
            "model_notes": text.model_notes(result),
            "unmatched": map(text.describe_unmatched, result["unmatched"]),
        }
    if bench.learned:
        context |= {
            "training": text.training_summary(bench.learned),
            "signals": text.signals_listing(bench.learned.inputs["training"]),
            "fields": text.fields_listing(bench.learned.inputs["training"]),
        }
    return show(request, "evaluation", study=study, bench=bench, **context)


def _stale_notes(request: StaffRequest, result: Evaluation, study: Study | None) -> list[str]:
    # Imported late, to keep SciPy out of a web worker's start.
    from labelling.results.evaluation.staleness import (
        answers_changed,
        rebuilt_models,
        removed_models,
    )

    changed = study is not None and answers_changed(result, study)
    newest = builds_for(request.user)
    return text.stale_notes(
        result, changed, rebuilt_models(result, newest), removed_models(result, newest)
    )


@staff_page
@action("evaluation")
@once()
def start(request: StaffRequest, study: Study | None = None) -> None:
    choice = submitted(request, work=forms.ChoiceField(choices=[(key, key) for key in WORK]))
    function, title = WORK[choice["work"]]
    source: dict[str, Any] = (
        {"slug": study.slug}
        if study
        else {"upload": submitted(request, file=forms.FileField())["file"]}
    )
    launch(request, function, title, lock=CATALOGUE, user_id=request.user.id, **source)


urlpatterns = [
    path("evaluation/", evaluation, name="evaluation"),
    path("evaluation/start/", start),
    path("studies/<slug:slug>/evaluation/", evaluation, name="evaluation"),
    path("studies/<slug:slug>/evaluation/start/", start),
]
