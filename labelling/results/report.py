"""The report behind the `report` command, the scoreboard and the export."""

from itertools import combinations

import numpy as np

from labelling.analysis.report import activity
from labelling.analysis.report.breakdowns import as_counts, breakdowns, timeline
from labelling.analysis.report.overlap import list_overlap
from labelling.analysis.report.pairs import foremost, name_pairs
from labelling.analysis.report.shapes import (
    Comparison,
    ModelResult,
    PaperTests,
    Rates,
    Report,
    Unproposed,
)
from labelling.analysis.report.verdict import compare, verdict
from labelling.analysis.scored import PlayedTasks, Scored, score
from labelling.analysis.stats.agreement import agreement
from labelling.analysis.stats.classical import benjamini_hochberg, equal_exposure, equal_precision
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import SKIP, Array, Pairs, ratio
from labelling.labels.loading import load_ledger
from labelling.models import Study
from models_catalog.models import Catalogue


def study_report(study: Study) -> Report:
    """The study's results as they stand, ready for JSON. It only reads."""
    return build_report(study, score(study, load_ledger(study)))


def build_report(study: Study, scored: Scored) -> Report:
    tasks, pairs = scored.tasks, scored.pairs
    names = [build.name for build in study.builds]
    proposed = {name: pairs.take(pairs.ranks[:, model] > 0) for model, name in enumerate(names)}
    precisions = Precisions(tasks.participant, tasks.movie, tasks.counts)
    comparisons = compare(names, precisions)
    models = _models(tasks, proposed, precisions, comparisons)
    place = {model["name"]: number for number, model in enumerate(models)}
    comparisons.sort(key=lambda pair: (place[pair["a"]], place[pair["b"]]))
    participants, done = len(np.unique(tasks.participant)), activity.participants_done(scored)
    return {
        "study": {
            "slug": study.slug,
            "title": study.title,
            "status": str(study.status),
            "simulated": study.simulated,
            "sample": Catalogue.require().is_sample,
            "target_participants": study.target_participants,
        },
        "labels": int(tasks.answers.sum()),
        "participants": participants,
        "verdict": verdict(study, participants, done, models, comparisons),
        "models": models,
        "overall": _rates(pairs.counts.sum(axis=0)),
        "comparisons": comparisons,
        "agreement": agreement(pairs.counts),
        "tests": _paper_tests(models),
        "overlap": list_overlap(study),
        "activity": activity.activity(scored),
        "breakdowns": breakdowns(study, tasks, proposed),
        "timeline": timeline(tasks, names),
        "disputed": name_pairs(foremost(pairs, "disputed"), names),
        "survey": activity.survey(study),
        "playing": activity.playing(scored),
        "excluded": activity.excluded(scored),
        "withdrawn": sum(bool(person.withdrawn_at) for person in scored.people.values()),
        "imported": activity.imported(scored),
        "unproposed": _unproposed(pairs),
    }


def _models(
    tasks: PlayedTasks,
    proposed: dict[str, Pairs],
    precisions: Precisions,
    comparisons: list[Comparison],
) -> list[ModelResult]:
    finished = tasks.take(tasks.finished)
    when_finished = Precisions(finished.participant, finished.movie, finished.counts)
    counts, finished_counts = tasks.counts.sum(axis=0), finished.counts.sum(axis=0)
    beaten = [pair["b"] for pair in comparisons if pair["outcome"] == "beats"]
    models: list[ModelResult] = []
    for model, (name, pairs) in enumerate(proposed.items()):
        interval, agreed = precisions.interval(model), agreement(pairs.counts)
        models.append(
            {
                "name": name,
                "rank": 1 + beaten.count(name) if interval else None,
                **_rates(counts[model]),
                "precision_ci": interval,
                "share": ratio(counts[model].sum(), counts.sum()),
                "consensus": agreed["consensus"],
                "alpha": agreed["alpha"],
                "repeated_pairs": agreed["pairs"],
                "pairs": len(pairs),
                "movies": len(np.union1d(pairs.movie, pairs.candidate)),
                "finished_tasks": {
                    **as_counts(finished_counts[model]),
                    "precision_ci": when_finished.interval(model),
                },
                "worst_misses": name_pairs(foremost(pairs, "worst"), list(proposed)),
            }
        )
    return sorted(models, key=lambda model: (not model["judged"], -(model["precision"] or 0)))


def _rates(counts: Array) -> Rates:
    basic, total = as_counts(counts), int(counts.sum())
    return {
        **basic,
        "total": total,
        "judged": int(counts[:SKIP].sum()),
        "fdr": ratio(basic["fp"], total),
        "skip_rate": ratio(basic["skipped"], total),
    }


def _paper_tests(models: list[ModelResult]) -> PaperTests:
    table = np.array([[model["tp"], model["fp"]] for model in models])
    pairs = list(combinations(range(len(models)), 2))
    tests = [equal_precision(table[list(pair)]) for pair in pairs]
    adjusted = benjamini_hochberg([test["p"] for test in tests])
    return {
        "precision": equal_precision(table),
        "exposure": equal_exposure(np.array([model["total"] for model in models])),
        "pairwise": [
            {"a": models[a]["name"], "b": models[b]["name"], **test, "p_adjusted": p}
            for (a, b), test, p in zip(pairs, tests, adjusted, strict=True)
        ],
    }


def _unproposed(pairs: Pairs) -> Unproposed:
    counts = pairs.counts[~pairs.ranks.any(axis=1)]
    return {"pairs": len(counts), "labels": int(counts.sum()), **as_counts(counts.sum(axis=0))}
