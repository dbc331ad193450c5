"""What a decision's figures say, in a headline and a sentence or two."""

from collections import defaultdict
from typing import Any

from labelling.analysis.plan import Plan, noun_of
from labelling.analysis.report.shapes import Comparison, Standing, Verdict
from labelling.analysis.report.wording import counted, listed, margin_points, victories
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import MIN_CLUSTERS
from models_catalog.wording import Noun

TOO_LITTLE = (
    f"An interval needs answers other than skips from {MIN_CLUSTERS} participants "
    f"on {MIN_CLUSTERS} chosen {{noun.plural}}."
)
UNKNOWN_SAMPLING = (
    "Nobody knows how their pairs were chosen, so they may favour any model. It takes answers on "
    "pairs drawn evenly from every model's list, as a study here deals them."
)
CLAIMS = {
    "beats": "beats {}",
    "no_worse": "is no worse than {} by {}",
    "tie": "ties with {} to within {}",
    "lost": "loses to {}",
    "close": "is too close to call against {}",
}


def verdict(
    scored: Scored, plan: Plan, models: list[Standing], comparisons: list[Comparison], final: bool
) -> Verdict:
    """`models` come highest precision first, and `comparisons` in their order."""
    ranked = [model["name"] for model in models if model["precision_ci"]]
    waiting = [model["name"] for model in models if not model["precision_ci"]]
    hopeless, winner = why_hopeless(plan), None
    too_little = TOO_LITTLE.format(noun=noun_of(plan))
    standing: Any = None
    if not len(scored.labels):
        empty = "No answers" if final else "No answers yet"
        headline, details = "No answer counts" if len(scored.table.labels) else empty, hopeless
    elif not len(scored.deciding.labels):
        headline, details = "These answers cannot decide between the models", [UNKNOWN_SAMPLING]
    elif len(ranked) < min(2, len(models)):
        headline, details = "Too little data for a verdict", hopeless or [too_little]
    elif len(models) == 1:
        headline, details = f"{ranked[0]} has a precision of {models[0]['precision']:.0%}", []
    elif (challenger := plan["challenger"]) and challenger not in ranked:
        headline, details = f"Too little data on {challenger}", [too_little]
    elif challenger:
        headline, standing = _challenge(challenger, plan["margin"], comparisons, bool(waiting))
        details = [pair["text"] for pair in comparisons[:2]]
        beaten_alone = standing == "worse" and len(models) == 2
        winner = challenger if standing == "better" else ranked[0] if beaten_alone else None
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
            details.append(f"Too little data on {listed(waiting)}. {too_little}")
    return {
        "headline": headline,
        "details": details,
        "winner": winner,
        "challenger": standing,
        "provisional": not final,
    }


def _challenge(
    name: str, margin: float | None, comparisons: list[Comparison], incomplete: bool
) -> tuple[str, str | None]:
    """A headline, and how the challenger stands against all of the others."""
    rivals: dict[str, list[str]] = defaultdict(list)
    for pair in comparisons:
        lost = pair["outcome"] == "beats" and pair["b"] == name
        kind = "lost" if lost else pair["outcome"] if pair["outcome"] in CLAIMS else "close"
        rivals[kind].append(pair["b"] if pair["a"] == name else pair["a"])
    within = margin_points(margin) if margin else ""
    clauses = [
        text.format(listed(rivals[kind]), within) for kind, text in CLAIMS.items() if kind in rivals
    ]
    standing = "better" if rivals.keys() == {"beats"} else "no_worse"
    undecided = incomplete or "close" in rivals
    return (
        f"{name} {listed(clauses)}",
        "worse" if "lost" in rivals else None if undecided else standing,
    )


def why_hopeless(plan: Plan) -> list[str]:
    """A sentence, if the plan rules out any verdict."""
    noun = noun_of(plan)
    limits: dict[str | Noun, int | None] = {
        noun.that_is("playable"): plan["movies"],
        "planned participant": plan["participants"],
    }
    few = [counted(n, what) for what, n in limits.items() if n is not None and n < MIN_CLUSTERS]
    too_little = TOO_LITTLE.format(noun=noun)
    return [f"With {listed(few)}, this study can never give a verdict. {too_little}"] if few else []


def _wins(comparisons: list[Comparison]) -> list[str]:
    """Every one of them, in one sentence."""
    wins = victories((pair["a"], pair["b"]) for pair in comparisons if pair["outcome"] == "beats")
    return [f"{wins}."] if wins else []
