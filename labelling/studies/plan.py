"""Changing a study's settings. Those that make up its plan are fixed when someone joins."""

from collections.abc import Sequence
from typing import Any

from labelling.analysis.report.wording import listed
from labelling.errors import Conflict
from labelling.models import Study
from labelling.studies.creating import check_quota, check_study, pin_builds
from models_catalog.models import Build, catalogue_noun

# Besides the models. An export reports each of these as how the study was run.
PLAN = {
    "goal": "the goal",
    "challenger": "the challenger",
    "margin": "the margin",
    "depth": "the depth",
    "choice": "the way of choosing",
    "among": "the population",
    "assist": "the assistant",
    "fixed_movies": "the {noun.plural}",
    "target_participants": "the planned size",
    "task_quota": "the quota",
    "minutes": "the time block",
    "screening": "the screening",
    "attention_cards": "the attention cards",
    "attention_limit": "the attention limit",
    "consent_text": "the consent text",
    "survey_statements": "the survey's statements",
    "survey_question": "the survey's question",
    "rewards": "the rewards",
    "recommendations": "the recommendations",
    "full_details": "the {noun} details",
}


def change_study(study: Study, builds: Sequence[Build], **settings: Any) -> None:
    """All of the changes, or none."""
    with study.locked() as study:
        changes = {k: v for k, v in settings.items() if _plain(v) != _plain(getattr(study, k))}
        other_models = set(builds) != set(study.builds)
        planned = ["the models"] * other_models + [PLAN[name] for name in PLAN if name in changes]
        if planned and (study.plan_fixed_at or study.concluded_at):
            cause = "Someone has joined" if study.plan_fixed_at else "The study has concluded"
            fixed = listed(planned).format(noun=catalogue_noun())
            raise Conflict(
                f"{cause}, so the plan is fixed, and {fixed} cannot change. "
                "A follow-up study can have another plan.",
                "frozen",
            )
        for name, value in changes.items():
            setattr(study, name, value)
        check_study(study)
        study.save(update_fields=changes)
        if planned:
            pin_builds(study, builds)
        if planned:
            check_quota(study)


def _plain(value: object) -> object:
    # Browsers send a text's line breaks in their own way.
    return value.strip().splitlines() if isinstance(value, str) else value
