"""Finding what a plan names to assist, and copying a model's or an earlier study's predictions."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Q, QuerySet

from labelling.analysis.report.wording import counted
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, Array
from labelling.labels.loading import load_labels
from labelling.labels.predictions import (
    Values,
    drop_predictions,
    forget_pairs,
    predictions_of,
    save_predictions,
    values_of,
)
from labelling.models import Card, Label, Machine, MachineKind, Participant, Study
from models_catalog.errors import InputError
from models_catalog.models import Build
from models_catalog.similarity.registry import is_learned


@dataclass(frozen=True)
class Assistant:
    kind: str
    earlier: Study | None = None
    scores: Values = field(default_factory=dict)


def find_assistant(study: Study) -> Assistant | None:
    """For a study that has its builds, saved or not. A model is slow, so hold no lock meanwhile."""
    name, owner = study.assist, study.owner
    if not name or study.preview_of_id:
        return None
    if name == study.slug:
        raise InputError(f"{name} cannot assist itself. Name another study, a model or a judge.")
    studies = Study.objects.managed_by(owner) if owner else Study.objects.filter(preview_of=None)
    earlier, build = studies.filter(slug=name).first(), Build.objects.visible_to(owner).newest(name)
    own = Machine.objects.filter(study_id__in=[study.id], name=name)
    found = {MachineKind.JUDGE: own.first(), MachineKind.MODEL: build, MachineKind.STUDY: earlier}
    # Once chosen, a name keeps its meaning, whatever else comes to bear it.
    chosen = own.filter(study__assist=name).first()
    kinds = [MachineKind(chosen.kind)] if chosen else [kind for kind in found if found[kind]]
    if len(kinds) > 1:
        both = " and ".join(f"the {kind.label} {name}" for kind in kinds)
        raise InputError(f"The assistant is ambiguous: it could mean {both}.")
    if build and kinds == [MachineKind.MODEL]:
        _require_real(study, build.inputs.get("simulated", False))
        return Assistant(MachineKind.MODEL, scores=_scores(study, build))
    if earlier and kinds == [MachineKind.STUDY]:
        _require_real(study, earlier.simulated)
        return Assistant(MachineKind.STUDY, earlier)
    taken = Study.objects.filter(slug=name).exists() or Build.objects.filter(name=name).exists()
    if kinds != [MachineKind.JUDGE] and (kinds or taken):
        raise InputError(f"{name} is someone else's study or model, or is gone. It cannot assist.")
    return Assistant(MachineKind.JUDGE)


def give_assistant(study: Study, assistant: Assistant | None) -> None:
    """In the transaction that makes or changes the plan."""
    if assistant is None:
        return
    machine, _ = study.machines.get_or_create(
        name=study.assist, kind=assistant.kind, earlier=assistant.earlier
    )
    save_predictions(machine, _shares(assistant.earlier) if assistant.earlier else assistant.scores)


@contextmanager
def replanning(study: Study, assistant: Assistant | None) -> Iterator[None]:
    """Around a change of a locked study's lists. Judges keep the pairs that are still pooled."""
    study.machines.exclude(kind=MachineKind.JUDGE).delete()
    study.machines.filter(movies=None).delete()
    judges = {machine: values_of(machine) for machine in study.machines.all()}
    yield
    for machine, values in judges.items():
        machine.movies.all().delete()
        save_predictions(machine, values)
    give_assistant(study, assistant)


def describe_assistant(study: Study) -> str:
    """What the plan's name turned out to mean; empty without one."""
    machine = study.machines.filter(name=study.assist).first()
    if machine is None:
        return ""
    pairs, what = len(predictions_of(machine)), f"the {machine.get_kind_display()} {machine}"
    if machine.kind == MachineKind.JUDGE and not pairs:
        return f"It is assisted by {what}, which is still to come: it has no predictions yet."
    return f"It is assisted by {what}, with predictions for {counted(pairs, 'pair')}."


def assisted_by(studies: QuerySet[Study]) -> QuerySet[Study]:
    return Study.objects.filter(machines__earlier__in=studies)


def forget_answers(participant: Participant) -> None:
    """Drop the predictions that their answers went into.

    Recomputing them would let in whatever the earlier study has gained since a plan was fixed.
    """
    copies = Machine.objects.filter(earlier=participant.study_id).order_by("id")
    for machine in copies.select_for_update():
        drop_predictions(machine, _pairs(Label.objects.filter(task__participant=participant)))


def forget_lists(study: Study) -> None:
    """Keep the candidates of just the pairs that have an answer, or can still get one."""
    here = Q(task__participant__study=study)
    labels = Label.objects.filter(here).exclude(answer="")
    kept = _pairs(labels, Card.objects.filter(here, task__locked_at=None))
    with study.locked():
        for machine in study.machines.select_for_update():
            forget_pairs(machine, but=kept)


def _pairs(*tables: QuerySet[Label] | QuerySet[Card]) -> dict[int, set[int]]:
    pairs = defaultdict(set)
    for table in tables:
        for movie, candidate in table.values_list("task__movie", "candidate").distinct():
            pairs[movie].add(candidate)
    return pairs


def _require_real(study: Study, simulated: bool) -> None:
    if simulated and not study.simulated:
        raise InputError(f"{study.assist} comes from simulated answers, so no real study takes it.")


def _scores(study: Study, build: Build) -> Values:
    # Only a study that a model assists needs the numeric libraries.
    from scipy.stats import rankdata

    from models_catalog.similarity.building import load_corpus
    from models_catalog.similarity.scoring import pair_scorer

    model, pools = pair_scorer(build, load_corpus()), study.pools
    if model is None:
        raise InputError(f"{build.name} has only lists and cannot score pairs, so cannot assist.")
    pairs = np.array([(movie, id) for movie in study.population for id in pools.of(movie).ranks])
    scores = np.asarray(model.score(pairs[:, 0], pairs[:, 1]), float)
    pairs, scores = pairs[np.isfinite(scores)], scores[np.isfinite(scores)]
    # Only `learned` gives probabilities. Any other score becomes the share of pairs below it.
    values = scores if is_learned(build.name) else (rankdata(scores) - 0.5) / max(len(scores), 1)
    return _by_movie(pairs[:, 0], pairs[:, 1], values)


def _shares(earlier: Study) -> Values:
    # Locked, so that a withdrawal comes before the copy or finds it.
    with earlier.locked() as current:
        pairs = Scored.counted(load_labels(current)).pairs
    pairs = pairs.take(pairs.counts[:, SIMILAR] + pairs.counts[:, NOT_SIMILAR] > 0)
    yes, no = pairs.counts[:, SIMILAR], pairs.counts[:, NOT_SIMILAR]
    return _by_movie(pairs.movie, pairs.candidate, yes / (yes + no))


def _by_movie(*columns: Array) -> Values:
    values: Values = defaultdict(dict)
    for movie, candidate, value in zip(*(column.tolist() for column in columns), strict=True):
        values[movie][candidate] = value
    return values
