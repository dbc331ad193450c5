"""The scoreboard, and the list of each model's pairs. SciPy loads only when one is asked for."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from frontend import scoreboard_charts as charts
from frontend.views.console.access import staff_page
from frontend.views.console.study import study_link
from labelling.analysis.report import wording
from labelling.analysis.report.details import further_listings
from labelling.analysis.report.listings import main_listings
from labelling.analysis.report.pairs import ORDERS, merit, name_pairs
from labelling.analysis.report.shapes import JudgedPair, Report
from labelling.models import Study
from models_catalog.models import movies_named

PAIRS_PER_PAGE = 48


@require_safe
@staff_page
def scoreboard(request: HttpRequest, study: Study) -> HttpResponse:
    """With `?since=VERSION`, only the figures, and nothing if they are still the same."""
    from labelling.results.report import live_snapshot

    snapshot, since = live_snapshot(study), request.GET.get("since")
    joined = study.participants.joined().count()
    version = f"{snapshot.version}-{joined}"
    if since == version:
        return HttpResponse(status=204)
    template = "page" if since is None else "board"
    context = {"study": study, "link": study_link(request, study), "version": version}
    context |= _board(study, snapshot.report) | {"joined": joined}
    return render(request, f"frontend/scoreboard/{template}.html", context)


def _board(study: Study, report: Report) -> dict[str, Any]:
    colours = {build.name: number for number, build in enumerate(study.builds)}
    models = sorted(report["models"], key=lambda model: model["rank"] or len(colours) + 1)
    names = [model["name"] for model in models]
    ranks = [model["rank"] for model in models if model["rank"]]
    return {
        "report": report,
        "tied": len(set(ranks)) < len(ranks),
        "notes": wording.notes(report),
        "finality": wording.finality(report),
        "tables": main_listings(report) | further_listings(report),
        "models": [
            {
                **model,
                "colour": colours[model["name"]],
                "worst_misses": _with_posters(model["worst_misses"][:3]),
            }
            for model in models
        ],
        "disputed": _with_posters(report["disputed"]),
        "timeline": charts.timeline(report["timeline"], colours),
        "breakdowns": {
            kind: charts.heat_table(report["breakdowns"][kind], names)
            for kind in ("rank", "genre", "popularity", "chosen_popularity")
        },
        "depths": charts.depths(models, colours),
        "statements": charts.likert_bars(report["survey"]),
        "effort": charts.effort(report["activity"]["answer_counts"]),
    }


@require_safe
@staff_page
def model_pairs(request: HttpRequest, study: Study, model: str) -> HttpResponse:
    from labelling.results.report import live_snapshot, movie_names

    names, order = study.model_names, request.GET.get("order", "worst")
    if model not in names or order not in ORDERS:
        raise Http404
    pairs = live_snapshot(study).pairs
    pairs = pairs.take(pairs.ranks[:, names.index(model)] > 0)
    page = Paginator(range(len(pairs)), PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    rows = np.argsort(-merit(pairs, order), kind="stable")[list(page)]
    context = {
        "study": study,
        "model": model,
        "order": order,
        "orders": ORDERS,
        "page": page,
        "pairs": _with_posters(name_pairs(pairs.take(rows), names, movie_names)),
    }
    return render(request, "frontend/scoreboard/pairs.html", context)


def _with_posters(pairs: list[JudgedPair]) -> list[dict[str, Any]]:
    ids = [(pair["movie"]["id"], pair["candidate"]["id"]) for pair in pairs]
    movies = movies_named(set().union(*ids))
    return [
        {**pair, "movie": movies[movie], "candidate": movies[candidate]}
        for pair, (movie, candidate) in zip(pairs, ids, strict=True)
    ]


urlpatterns = [
    path("studies/<slug:slug>/scoreboard/", scoreboard, name="scoreboard"),
    path("studies/<slug:slug>/scoreboard/<str:model>/", model_pairs, name="model-pairs"),
]
