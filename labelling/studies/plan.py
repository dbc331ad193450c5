"""Changing a study's settings. Those that make up its plan are fixed when someone joins."""

from collections.abc import Sequence
from typing import Any

from labelling.analysis.report.wording import listed
from labelling.errors import Conflict
from labelling.models import Study
from labelling.studies.assistant import replanning
from labelling.studies.creating import check_quota, check_study, pin_builds, prepare_assistant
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
    trial = Study.objects.get(id=study.id)
    _, planned = _apply(trial, builds, settings)
    assistant = prepare_assistant(trial, builds) if planned else None
    with study.locked() as study:
        changes, replanned = _apply(study, builds, settings)
        if replanned and not planned:
            raise Conflict("The plan was changed meanwhile. Look at it again.", "changed")
        check_study(study)
        study.save(update_fields=changes)
        if planned:
            with replanning(study, assistant):
                pin_builds(study, builds)
                check_quota(study)


def _apply(
    study: Study, builds: Sequence[Build], settings: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """Set what differs, unsaved. Gives those fields, and the parts of the plan that change."""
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
    return list(changes), planned


def _plain(value: object) -> object:
    # Browsers send a text's line breaks in their own way.
    return value.strip().splitlines() if isinstance(value, str) else value
