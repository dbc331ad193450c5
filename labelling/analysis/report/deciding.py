"""From the labels that decide to ranks, comparisons and a verdict."""

from labelling.analysis.plan import Plan
from labelling.analysis.report.breakdowns import as_counts
from labelling.analysis.report.shapes import Comparison, Decision, Standing
from labelling.analysis.report.verdict import verdict
from labelling.analysis.scored import Scored
from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.intervals import ALPHA, Difference
from labelling.analysis.stats.stopping import Look


def decide(scored: Scored, plan: Plan, done: int, final: bool) -> Decision:
    """`done` places of the planned size are filled. A `final` decision expects no more."""
    deciding, size = scored.deciding, plan["participants"]
    tasks, names = deciding.tasks, scored.table.models
    precisions = Precisions(tasks.judge, tasks.movie, tasks.counts)
    look = Look(len(deciding.judges), size and min(done / size, 1))
    to_come = size - done if size and not final else None
    comparisons = _compare(deciding, precisions.differences(), look, to_come)
    beaten = [pair["b"] for pair in comparisons if pair["outcome"] == "beats"]
    models: list[Standing] = [
        {
            "name": name,
            **as_counts(counts),
            "precision_ci": (interval := precisions.interval(model)),
            "rank": 1 + beaten.count(name) if interval else None,
        }
        for model, (name, counts) in enumerate(zip(names, tasks.counts.sum(axis=0), strict=True))
    ]
    models.sort(key=lambda model: (model["precision"] is None, -(model["precision"] or 0)))
    return {
        "labels": len(deciding.labels),
        "participants": len(deciding.judges),
        "done": done,
        "models": models,
        "comparisons": comparisons,
        "verdict": verdict(scored, plan, models, comparisons, final),
    }


def _compare(
    scored: Scored, differences: dict[tuple[int, int], Difference], look: Look, to_come: int | None
) -> list[Comparison]:
    comparisons: list[Comparison] = []
    adjusted = holm([pair.p for pair in differences.values()]), look.adjusted(differences.values())
    for (models, pair), single, p in zip(differences.items(), *adjusted, strict=True):
        a, b = (scored.table.models[model] for model in models)
        low, high = bounds = look.interval(pair)
        proposed = scored.pairs.ranks[:, models] > 0
        if p < ALPHA:
            text = f"{a} beats {b} by {pair.estimate * 100:.1f} points."
        elif (proposed[:, 0] == proposed[:, 1]).all():
            text = f"{a} and {b} proposed the very same pairs, so no answer can tell them apart."
        else:
            text = f"{a} is between {_lead(low)} and {_lead(high)} {b}."
            if low > 0:
                text = f"{a} leads {b}, but by no more than chance gives among so many models."
        comparisons.append(
            {
                "a": a,
                "b": b,
                "difference": pair.estimate,
                "difference_ci": pair.interval(),
                "p": pair.p,
                "p_adjusted": single or 0.0,
                "sequential_ci": bounds,
                "p_sequential": p,
                "outcome": "beats" if p < ALPHA else "more_participants" if to_come else "close",
                "more_participants": None if p < ALPHA else to_come,
                "text": text,
            }
        )
    return comparisons


def _lead(difference: float) -> str:
    return f"{abs(difference) * 100:.1f} points {'behind' if difference < 0 else 'ahead of'}"
