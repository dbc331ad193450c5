"""From the labels that decide to ranks, comparisons and a verdict."""

import numpy as np

from labelling.analysis.plan import BEST, Plan
from labelling.analysis.report.breakdowns import as_counts
from labelling.analysis.report.shapes import Comparison, Decision, Outcome, Standing
from labelling.analysis.report.verdict import verdict
from labelling.analysis.scored import Scored
from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.intervals import Difference
from labelling.analysis.stats.ruling import Question, Ruling
from labelling.analysis.stats.stopping import Look


def question_of(plan: Plan, models: list[str]) -> Question:
    challenger = models.index(plan["challenger"]) if plan["challenger"] else None
    return Question(len(models), plan["goal"] == BEST, challenger, (plan["margin"] or 0) / 100)


def rule_on(scored: Scored, plan: Plan, done: int) -> tuple[Precisions, Ruling]:
    """`done` places of the planned size are filled."""
    deciding, size = scored.deciding, plan["participants"]
    tasks, question = deciding.tasks, question_of(plan, scored.table.models)
    precisions = Precisions(tasks.judge, tasks.movie, tasks.sharpened)
    scores = question.scores(question.gaps(precisions.differences()))
    return precisions, Ruling(
        question, scores, Look(len(deciding.judges), size and min(done / size, 1))
    )


def decide(scored: Scored, plan: Plan, done: int, final: bool) -> Decision:
    """A `final` decision expects no more participants."""
    deciding, size = scored.deciding, plan["participants"]
    precisions, ruling = rule_on(scored, plan, done)
    counts, mass = deciding.tasks.counts.sum(axis=0), deciding.tasks.sharpened.sum(axis=0)
    beaten = (ruling.lead * ruling.question.sides < 0).sum(axis=1)
    models: list[Standing] = [
        {
            "name": name,
            **as_counts(counts[model], mass[model]),
            "precision_ci": (interval := precisions.interval(model)),
            "rank": 1 + int(beaten[model]) if interval else None,
        }
        for model, name in enumerate(scored.table.models)
    ]
    models.sort(key=lambda model: (model["precision"] is None, -(model["precision"] or 0)))
    to_come = size - done if size and not final else None
    comparisons = _compare(deciding, precisions.differences(), ruling, to_come)
    return {
        "labels": len(deciding.labels),
        "participants": len(deciding.judges),
        "done": done,
        "answered": bool(ruling.known),
        "models": models,
        "comparisons": comparisons,
        "verdict": verdict(scored, plan, models, comparisons, final),
    }


def _compare(
    scored: Scored,
    differences: dict[tuple[int, int], Difference],
    ruling: Ruling,
    to_come: int | None,
) -> list[Comparison]:
    column_of = {frozenset(pair): column for column, pair in enumerate(ruling.question.pairs)}
    asked = {pair: gap for pair, gap in differences.items() if frozenset(pair) in column_of}
    single = holm(np.array([gap.p for gap in asked.values()])).tolist()
    comparisons: list[Comparison] = []
    for (pair, gap), p_adjusted in zip(asked.items(), single, strict=True):
        column, proposed = column_of[frozenset(pair)], scored.pairs.ranks[:, pair] > 0
        outcome = _outcome(ruling, column, to_come)
        comparison: Comparison = {
            "a": scored.table.models[pair[0]],
            "b": scored.table.models[pair[1]],
            "difference": gap.estimate,
            "difference_ci": gap.interval(),
            "p": gap.p,
            "p_adjusted": p_adjusted,
            "sequential_ci": ruling.look.interval(gap),
            "p_sequential": float(ruling.p[column]),
            "outcome": outcome,
            "more_participants": to_come if outcome == "more_participants" else None,
            "text": "",
        }
        comparison["text"] = _text(
            comparison, (proposed[:, 0] == proposed[:, 1]).all(), ruling.question.stops_early
        )
        comparisons.append(comparison)
    return comparisons


def _outcome(ruling: Ruling, column: int, to_come: int | None) -> Outcome:
    if ruling.question.margin and ruling.no_worse[column] and ruling.lead[column] <= 0:
        return "tie" if ruling.tie[column] else "no_worse"
    return "beats" if ruling.lead[column] else "more_participants" if to_come else "close"


def _text(pair: Comparison, same_pairs: bool, stops_early: bool) -> str:
    a, b, (low, high) = pair["a"], pair["b"], pair["sequential_ci"]
    if pair["outcome"] == "beats":
        # An early stop flatters the gap, and the interval allows for that.
        bounds = f" (95% interval: {low * 100:z.1f} to {high * 100:.1f})" * stops_early
        return f"{a} beats {b} by {pair['difference'] * 100:.1f} points{bounds}."
    if same_pairs:
        return f"{a} and {b} proposed the very same pairs, so no answer can tell them apart."
    if low > 0 and pair["outcome"] in ("close", "more_participants"):
        return f"{a} leads {b}, but by no more than chance gives among so many models."
    return f"{a} is between {_lead(low)} and {_lead(high)} {b}."


def _lead(difference: float) -> str:
    return f"{abs(difference) * 100:.1f} points {'behind' if difference < 0 else 'ahead of'}"
