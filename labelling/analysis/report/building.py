"""The report behind the `report` command, the scoreboard and the export."""

from itertools import combinations

import numpy as np

from labelling.analysis.plan import RANK
from labelling.analysis.report import activity
from labelling.analysis.report.breakdowns import as_counts, breakdowns, precision_at, timeline
from labelling.analysis.report.deciding import decide
from labelling.analysis.report.methods import methods
from labelling.analysis.report.pairs import MovieNames, foremost, name_pairs
from labelling.analysis.report.shapes import (
    Assist,
    Context,
    Decision,
    ModelResult,
    PaperTests,
    Rates,
    Report,
    SinceConclusion,
    Unproposed,
)
from labelling.analysis.report.wording import population
from labelling.analysis.scored import Scored
from labelling.analysis.stats.agreement import agreement
from labelling.analysis.stats.classical import benjamini_hochberg, equal_exposure, equal_precision
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import NOT_SIMILAR, SKIP, Array, Pairs, ratio
from labelling.analysis.table import DEALT, LATE, REPEAT, UNKNOWN

# Turns (similar, not similar, skip) into (not similar, the rest, 0), whose precision is the FDR.
AS_FDR = np.array([[0, 1, 0], [1, 0, 0], [0, 1, 0]])


def build_report(
    scored: Scored,
    context: Context,
    movie_names: MovieNames,
    now: int | None = None,
    at: int | None = None,
) -> Report:
    """Ready for JSON. Without `now`, in milliseconds, nobody is playing.

    With `at`, the models' figures are for that many of each list. The verdict stays the plan's.
    """
    table, labels, pairs = scored.table, scored.labels, scored.pairs
    names, plan, conclusion = table.models, context["plan"], context["conclusion"]
    done = conclusion["done"] if conclusion else scored.deciding.done(plan, context["gone_before"])
    today = decide(scored, plan, done, final=bool(conclusion))
    decision = ruled = conclusion or today
    cut = scored.at(at) if at else scored
    if at:
        ruled = decide(cut, plan, done, final=bool(conclusion))
    models = _models(cut, ruled, context, movie_names)
    report: Report = {
        "study": context["study"],
        "labels": len(labels),
        "participants": len(scored.judges),
        "plan": plan,
        "population": population(plan),
        "methods": "",
        "at": at,
        "assist": _assist(cut, plan["assist"]),
        "machines": context["machines"],
        "verdict": decision["verdict"],
        "deciding": today,
        "conclusion": conclusion,
        "since_conclusion": _since(today, context),
        "models": models,
        "overall": _rates(pairs.counts.sum(axis=0), *[scored.pair_mass.sum(axis=0)] * 2),
        "comparisons": ruled["comparisons"],
        "agreement": agreement(pairs.counts),
        "tests": _paper_tests(models if plan["goal"] == RANK else []),
        "overlap": context["overlap"],
        "activity": activity.activity(scored),
        "breakdowns": breakdowns(cut, context),
        "timeline": timeline(cut.tasks, names),
        "disputed": name_pairs(foremost(pairs, "disputed"), names, movie_names),
        "survey": activity.survey(scored),
        "playing": activity.playing(scored, now, movie_names)
        if now
        else {"count": 0, "latest": []},
        "excluded": activity.excluded(table),
        "withdrawn": context["withdrawn"],
        "set_aside": activity.set_aside(table),
        "late": activity.share(table, table.labels.task[table.labels.status == LATE]),
        "repeats": activity.share(table, table.labels.task[table.labels.status == REPEAT]),
        "imported": activity.share(table, labels.task[labels.sampling != DEALT]),
        "unknown_sampling": activity.share(table, labels.task[labels.sampling == UNKNOWN]),
        "unproposed": _unproposed(pairs),
    }
    report["methods"] = methods(report, names)
    return report


def _since(today: Decision, context: Context) -> SinceConclusion | None:
    conclusion, amendments = context["conclusion"], context["amendments"]
    if conclusion and (amendments or conclusion["labels"] != today["labels"]):
        return {**today, "amendments": amendments}
    return None


def _assist(scored: Scored, name: str | None) -> Assist | None:
    if name is None:
        return None
    predicted = ratio((~np.isnan(scored.labels.prediction)).sum(), len(scored.labels))
    return {
        "name": name,
        "predicted": predicted,
        "strength": scored.corrections.strength if scored.corrections else 0,
    }


def _models(
    scored: Scored, decision: Decision, context: Context, movie_names: MovieNames
) -> list[ModelResult]:
    tasks, names, withheld = scored.tasks, scored.table.models, context["withheld"]
    finished, by_depth = tasks.take(tasks.finished), precision_at(scored)
    precisions = Precisions(tasks.judge, tasks.movie, tasks.sharpened)
    fdrs = Precisions(tasks.judge, tasks.movie, tasks.mass @ AS_FDR)
    when_finished = Precisions(finished.judge, finished.movie, finished.mass)
    counts, mass, sharpened = (n.sum(axis=0) for n in (tasks.counts, tasks.mass, tasks.sharpened))
    finished_counts, finished_mass = finished.counts.sum(axis=0), finished.mass.sum(axis=0)
    ranks = {model["name"]: model["rank"] for model in decision["models"]}
    models: list[ModelResult] = []
    for model, name in enumerate(names):
        pairs = scored.pairs.take(scored.pairs.ranks[:, model] > 0)
        agreed = agreement(pairs.counts)
        models.append(
            {
                "name": name,
                "basis": context["bases"].get(name, ""),
                "rank": ranks[name],
                **_rates(counts[model], mass[model], sharpened[model]),
                "precision_ci": precisions.interval(model),
                "fdr_ci": fdrs.interval(model),
                "share": ratio(counts[model].sum(), counts.sum()),
                "consensus": agreed["consensus"],
                "alpha": agreed["alpha"],
                "repeated_pairs": agreed["pairs"],
                "pairs": len(pairs),
                "movies": len(np.union1d(pairs.movie, pairs.candidate)),
                "finished_tasks": {
                    **as_counts(finished_counts[model], finished_mass[model]),
                    "precision_ci": when_finished.interval(model),
                },
                "precision_at": withheld[name]["precision_at"]
                if name in withheld
                else by_depth[model],
                "worst_misses": name_pairs(foremost(pairs, "worst"), names, movie_names),
            }
        )
    return sorted(models, key=lambda model: (not model["judged"], -(model["precision"] or 0)))


def _rates(counts: Array, mass: Array, sharpened: Array) -> Rates:
    return {
        **as_counts(counts, sharpened),
        "total": int(counts.sum()),
        "judged": int(counts[:SKIP].sum()),
        "fdr": ratio(mass[NOT_SIMILAR], mass.sum()),
        "skip_rate": ratio(mass[SKIP], mass.sum()),
    }


def _paper_tests(models: list[ModelResult]) -> PaperTests:
    """They count answers, which is fair only where every pair has the same chance."""
    table = np.array([[model["tp"], model["fp"]] for model in models]).reshape(-1, 2)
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
    return {
        "pairs": len(counts),
        "labels": int(counts.sum()),
        **as_counts(*[counts.sum(axis=0)] * 2),
    }
