"""The page from which an experimenter downloads a study's export."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from frontend.views.console.access import staff_page
from labelling.models import Study
from labelling.results.export.contents import FIGURES, Contents
from labelling.results.export.schema import TABLES, describe
from models_catalog.models import Catalogue

FORMAT_NAMES = {"csv": "Raw CSV", "excel": "Excel CSV", "jsonl": "JSON Lines", "parquet": "Parquet"}


@staff_page
def export(request: HttpRequest, study: Study) -> HttpResponse:
    files, catalogue = Contents.of(study).files, Catalogue.require()
    context = {
        "study": study,
        "tables": [
            (
                catalogue.plural if name == "movies" else name,
                describe(table.about, catalogue),
                [(FORMAT_NAMES[f.kind], f.name) for f in files if f.part == name],
            )
            for name, table in TABLES.items()
        ],
        "figures": FIGURES,
        "files": files,
        "tmdb_models": [b.name for b in study.builds if b.from_tmdb and not b.purged_at],
    }
    return render(request, "frontend/export.html", context)


urlpatterns = [path("studies/<slug:slug>/export/", export, name="export")]
