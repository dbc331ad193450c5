"""The clustered comparisons, and what they say in plain words."""

from itertools import pairwise

from labelling.analysis.report.shapes import Comparison, ModelResult, Verdict
from labelling.analysis.report.wording import counted
from labelling.analysis.stats.clustered import GAP, MIN_CLUSTERS, Difference, Precisions
from labelling.models import Status, Study

TOO_LITTLE = (
    f"An interval needs answers other than skips from {MIN_CLUSTERS} participants "
    f"on {MIN_CLUSTERS} chosen movies."
)


def compare(names: list[str], precisions: Precisions) -> list[Comparison]:
    return [_comparison(names, precisions, pair) for pair in precisions.differences()]


def _comparison(names: list[str], precisions: Precisions, pair: Difference) -> Comparison:
    a, b, (low, high) = names[pair.first], names[pair.second], pair.interval
    if pair.estimate < 0:
        a, b, low, high = b, a, -high, -low
    result: Comparison = {
        "a": a,
        "b": b,
        "difference": abs(pair.estimate),
        "difference_ci": [low, high],
        "p": pair.p,
        "p_adjusted": pair.p_adjusted,
        "outcome": "beats",
        "more_participants": None,
        "text": f"{a} beats {b} by {abs(pair.estimate) * 100:.1f} points.",
    }
    if pair.significant:
        return result
    gap = f"a {GAP * 100:.0f}-point gap"
    more = precisions.more_participants(pair.first, pair.second)
    if more is None:
        result["outcome"] = "more_movies"
        advice = f"more movies are needed to settle {gap}, as no number of participants would"
    elif more == 0:
        result["outcome"] = "close"
        advice = f"the study is already large enough to detect {gap}"
    else:
        result["outcome"] = "more_participants"
        result["more_participants"] = more = int(float(f"{more:.2g}"))
        advice = f"about {counted(more, 'more participant')} would settle {gap}"
    result["text"] = f"{a} and {b} are too close to call: {advice}."
    return result


def verdict(
    study: Study,
    participants: int,
    done: int,
    models: list[ModelResult],
    comparisons: list[Comparison],
) -> Verdict:
    """`done` of the participants have stopped answering. `models` come highest precision first."""
    ranked = [model["name"] for model in models if model["precision_ci"]]
    waiting = [model["name"] for model in models if not model["precision_ci"]]
    by_pair = {frozenset((pair["a"], pair["b"])): pair for pair in comparisons}
    details = [by_pair[frozenset(pair)]["text"] for pair in pairwise(ranked)]
    winner = None
    if not participants:
        headline = "No answers yet"
    elif len(ranked) < min(2, len(models)):
        headline, details = "Too little data for a verdict", [TOO_LITTLE]
    elif len(models) == 1:
        headline = f"{ranked[0]} has a precision of {models[0]['precision']:.0%}"
    else:
        first, *rest = ranked
        rivals = [name for name in rest if by_pair[frozenset((first, name))]["outcome"] != "beats"]
        if rivals:
            headline = f"{_listed([first, *rivals])} are too close to call"
        elif waiting or len(rest) == 1:
            headline = f"{first} beats {_listed(rest)}"
        else:
            headline = f"{first} beats every other model"
        winner = None if rivals or waiting else first
        if waiting:
            details.append(f"Too little data on {_listed(waiting)}. {TOO_LITTLE}")
    full = study.target_participants is not None and done >= study.target_participants
    provisional = study.status != Status.CLOSED and (bool(waiting) or not full)
    return {"headline": headline, "details": details, "winner": winner, "provisional": provisional}


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
