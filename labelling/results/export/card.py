"""The data card, and the study's settings and builds."""

import json

import numpy as np
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.forms import model_to_dict
from django.template.loader import render_to_string

from labelling.analysis.report.breakdowns import by_rank, precision_at
from labelling.analysis.report.shapes import Context, Groups
from labelling.analysis.stats.counts import Array
from labelling.results.export.schema import TABLES
from labelling.results.export.source import Source
from labelling.results.export.tables import Tables
from labelling.studies.creating import HISTORY
from labelling.studies.movie_set import public_movie_set
from labelling.studies.plan import PLAN
from models_catalog.models import Movie

# Not the owner, nor the completion code, with which anyone could claim a participant's pay.
SETTINGS = ["slug", "title", *HISTORY, *PLAN]
BUILD = ["name", "parameters", "inputs", "coverage", "from_tmdb", "created_at", "purged_at"]
MACHINE = ["name", "kind", "model", "prompt"]
CATALOGUE = ["release", "rating_count", "user_count", "imported_at"]
CREDIT = ["noun", "plural", "creator", "licence"]


def settings_json(source: Source) -> str:
    study = source.study
    described = {
        "exported_at": source.exported_at,
        "study": model_to_dict(study, SETTINGS) | {"fixed_movies": public_movie_set(study)},
        "catalogue": {
            **model_to_dict(source.catalogue, CATALOGUE + CREDIT * source.catalogue.is_own),
            "sample_data": source.catalogue.is_sample,
        },
        "builds": [
            {
                **model_to_dict(build, BUILD),
                "basis": build.basis,
                "ranks_exported": build in source.ranked,
            }
            for build in study.builds
        ],
        "machines": list(study.machines.order_by("name").values(*MACHINE)),
        "analysis": _context(source),
    }
    return json.dumps(described, indent=2, ensure_ascii=False, cls=DjangoJSONEncoder)


def _context(source: Source) -> Context:
    """With which `analyse` needs no database. It tells nothing of movies outside the labels."""
    # It loads SciPy, which the tables alone need not wait for.
    from labelling.results.report import context_of

    context, pairs = context_of(source.study, source.scored), source.scored.pairs
    public_ids = {id: key or id for id, key in Movie.objects.values_list("id", "key")}

    def among(groups: Groups, movies: Array) -> Groups:
        return {
            label: [public_ids[id] for id in np.intersect1d(ids, movies).tolist()]
            for label, ids in groups.items()
        }

    context["genres"] = among(context["genres"], np.unique(pairs.movie))
    context["popularity"] = among(context["popularity"], np.union1d(pairs.movie, pairs.candidate))
    context["withheld"] = {
        name: {
            "by_rank": by_rank(source.scored, model),
            "precision_at": precision_at(source.scored)[model],
        }
        for model, name in enumerate(source.study.model_names)
        if name not in source.ranked_models
    }
    return context


def data_card(source: Source, tables: Tables) -> str:
    context = {
        "source": source,
        "study": source.study,
        "noun": source.noun,
        "creator": settings.LABELS_CREATOR,
        "licence": settings.LABELS_LICENCE,
        "unranked": [build.name for build in source.study.builds if build not in source.ranked],
        "tables": [
            {
                "name": name,
                "about": source.about(name),
                "rows": tables.count(name),
                "fields": source.fields(name),
            }
            for name in TABLES
        ],
    }
    return render_to_string("labelling/export/card.md", context)
