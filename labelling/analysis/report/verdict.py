"""What a decision's figures say, in a headline and a sentence or two."""

from labelling.analysis.plan import Plan
from labelling.analysis.report.shapes import Comparison, Standing, Verdict
from labelling.analysis.report.wording import counted, listed, victories
from labelling.analysis.scored import Scored
from labelling.analysis.stats.intervals import MIN_CLUSTERS

TOO_LITTLE = (
    f"An interval needs answers other than skips from {MIN_CLUSTERS} participants "
    f"on {MIN_CLUSTERS} chosen movies."
)
UNKNOWN_SAMPLING = (
    "Nobody knows how their pairs were chosen, so they may favour any model. It takes answers on "
    "pairs drawn evenly from every model's list, as a study here deals them."
)


def verdict(
    scored: Scored, plan: Plan, models: list[Standing], comparisons: list[Comparison], final: bool
) -> Verdict:
    """`models` come highest precision first, and `comparisons` in their order."""
    ranked = [model["name"] for model in models if model["precision_ci"]]
    waiting = [model["name"] for model in models if not model["precision_ci"]]
    hopeless, winner = why_hopeless(plan), None
    if not len(scored.labels):
        empty = "No answers" if final else "No answers yet"
        headline, details = "No answer counts" if len(scored.table.labels) else empty, hopeless
    elif not len(scored.deciding.labels):
        headline, details = "These answers cannot decide between the models", [UNKNOWN_SAMPLING]
    elif len(ranked) < min(2, len(models)):
        headline, details = "Too little data for a verdict", hopeless or [TOO_LITTLE]
    elif len(models) == 1:
        headline, details = f"{ranked[0]} has a precision of {models[0]['precision']:.0%}", []
    else:
        first, *rest = ranked
        close = [pair for pair in comparisons if pair["a"] == first and pair["outcome"] != "beats"]
        if close:
            headline = f"{listed([first, *(pair['b'] for pair in close)])} are too close to call"
            details = [close[0]["text"], *_wins(comparisons)]
        else:
            everyone = len(rest) > 1 and not waiting
            headline = f"{first} beats {'every other model' if everyone else listed(rest)}"
            details = [comparisons[0]["text"], *_wins(comparisons[len(rest) :])]
            winner = None if waiting else first
        if waiting:
            details.append(f"Too little data on {listed(waiting)}. {TOO_LITTLE}")
    return {"headline": headline, "details": details, "winner": winner, "provisional": not final}


def why_hopeless(plan: Plan) -> list[str]:
    """A sentence, if the plan rules out any verdict."""
    limits = {"playable movie": plan["movies"], "planned participant": plan["participants"]}
    few = [counted(n, noun) for noun, n in limits.items() if n is not None and n < MIN_CLUSTERS]
    return [f"With {listed(few)}, this study can never give a verdict. {TOO_LITTLE}"] if few else []


def _wins(comparisons: list[Comparison]) -> list[str]:
    """Every one of them, in one sentence."""
    wins = victories((pair["a"], pair["b"]) for pair in comparisons if pair["outcome"] == "beats")
    return [f"{wins}."] if wins else []
