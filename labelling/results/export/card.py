"""The data card, and the study's settings and builds."""

import json

from django.core.serializers.json import DjangoJSONEncoder
from django.forms import model_to_dict
from django.template.loader import render_to_string

from labelling.results.export.schema import TABLES, fields_of
from labelling.results.export.source import Source
from labelling.results.export.tables import Tables

# Not the owner, nor the completion code, with which anyone could claim a participant's pay.
SETTINGS = [
    "slug", "title", "status", "simulated", "created_at", "fixed_movies", "consent_text",
    "survey_statements", "survey_question", "target_participants", "task_quota", "minutes",
    "rewards", "recommendations", "full_details", "attention_cards",
]  # fmt: skip
BUILD = ["name", "parameters", "inputs", "coverage", "from_tmdb", "created_at", "purged_at"]
CATALOGUE = ["release", "rating_count", "user_count", "imported_at"]


def settings_json(source: Source) -> str:
    study = source.study
    settings = {
        "exported_at": source.exported_at,
        "study": model_to_dict(study, SETTINGS),
        "catalogue": {
            **model_to_dict(source.catalogue, CATALOGUE),
            "sample_data": source.catalogue.is_sample,
        },
        "builds": [
            {**model_to_dict(build, BUILD), "ranks_exported": build in source.ranked}
            for build in study.builds
        ],
    }
    return json.dumps(settings, indent=2, ensure_ascii=False, cls=DjangoJSONEncoder)


def data_card(source: Source, tables: Tables) -> str:
    context = {
        "source": source,
        "study": source.study,
        "unranked": [build.name for build in source.study.builds if build not in source.ranked],
        "tables": [
            {
                "name": name,
                "about": table.about,
                "rows": tables.count(name),
                "fields": fields_of(name, source.ranked_models),
            }
            for name, table in TABLES.items()
        ],
    }
    return render_to_string("labelling/export/card.md", context)
