"""The plan as one page to preregister. It holds no answer and no result."""

from hashlib import sha256

from django.template.loader import render_to_string

from labelling.analysis.report.methods import protocol
from labelling.analysis.report.wording import question
from labelling.results.export.source import Source
from labelling.studies.movie_set import public_movie_set
from models_catalog.models import Build
from models_catalog.similarity.builds import load_lists


def plan_page(source: Source) -> str:
    study, plan = source.study, source.study.plan
    context = {
        "source": source,
        "study": study,
        "noun": source.noun,
        "fixed_ids": public_movie_set(study),
        "question": question(plan),
        "protocol": protocol(plan, study.model_names),
        "builds": [(build, _fingerprint(build)) for build in study.builds],
    }
    return render_to_string("labelling/export/plan.html", context)


def _fingerprint(build: Build) -> str:
    """Shows later that the lists are the registered ones, without revealing them."""
    if build.purged_at:
        return "purged"
    lists = load_lists(build)
    return sha256(lists.movie_ids.tobytes() + lists.candidates.tobytes()).hexdigest()[:16]
