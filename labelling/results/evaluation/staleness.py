"""Whether a stored evaluation still describes the study and the models."""

from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from labelling.models import Study
from labelling.results.evaluation.labels import Judged, study_labels
from labelling.results.evaluation.shapes import Evaluation
from models_catalog.models import Build


def labels_digest(judged: Judged) -> str:
    columns = np.array([judged.movie, judged.candidate, judged.similar], "<i8")
    return sha256(columns.tobytes()).hexdigest()


def answers_changed(result: Evaluation, study: Study) -> bool:
    labels = study_labels(study)
    judged, digest = labels.judged, labels_digest(labels.judged)
    now = len(judged), int(judged.similar.sum()), labels.undecided, digest
    # A result stored without a digest can be told only by its counts.
    stored_digest = result.get("labels_digest", digest)
    return now != (result["pairs"], result["similar"], result["undecided"], stored_digest)


def rebuilt_models(result: Evaluation, newest: Sequence[Build]) -> list[str]:
    scored = {model["name"]: model["built_at"] for model in result["models"]}
    return [
        build.name
        for build in newest
        if build.name in scored and build.created_at.isoformat() > scored[build.name]
    ]


def removed_models(result: Evaluation, newest: Sequence[Build]) -> list[str]:
    built = {build.name: build.created_at.isoformat() for build in newest}
    return [m["name"] for m in result["models"] if built.get(m["name"], "") < m["built_at"]]
