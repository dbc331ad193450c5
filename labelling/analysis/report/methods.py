"""A study's method in prose: point by point to preregister, and as a paragraph for a paper."""

from collections.abc import Sequence

from labelling.analysis.choosing import OFFER_SIZES
from labelling.analysis.dealing import DECK_SIZE, FOCUS, MIN_DEPTH, PARTICIPANTS_PER_DECK
from labelling.analysis.plan import ASSIGNED, BEST, FREE, RANK, Plan, has_popularity, noun_of
from labelling.analysis.report.shapes import Report
from labelling.analysis.report.wording import (
    CAVEATS,
    ENDINGS,
    counted,
    listed,
    margin_points,
    movies_of,
)
from labelling.analysis.screening import LEAST_SECONDS_PER_ANSWER
from labelling.analysis.stats.intervals import ALPHA
from labelling.analysis.stats.ruling import LEAST_PARTICIPANTS
from models_catalog.similarity.lists import TOP

# These describe the game, through which imported answers never went.
PLAYED_HERE = ["Population", "Dealing", "Screening"]


def protocol(plan: Plan, models: Sequence[str]) -> dict[str, str]:
    """By heading. A point that does not apply is empty."""
    noun = noun_of(plan)
    return {
        "Aim": _aim(plan, models),
        "Population": _population(plan),
        "Depth": f"Every list is cut to its first {counted(plan['depth'], 'candidate')}."
        if plan["depth"]
        else f"A{noun.a[1:]}'s lists are cut to the shortest, at {MIN_DEPTH} to {TOP} candidates.",
        "Dealing": _dealing(plan),
        "Measure": "A model's precision is the share of “similar” among the answers on its pairs, "
        f"skips aside, with a {1 - ALPHA:.0%} interval clustered by participant and by {noun}.",
        "Assistant": f"Predictions by {plan['assist']} serve as a control variate, which can "
        "narrow the intervals but does not replace any answer."
        if plan["assist"]
        else "",
        "Size": _size(plan),
        "Test": _test(plan) if len(models) > 1 else "",
        "Stopping rule": _stopping(plan),
        "Screening": _screening(plan),
    }


def methods(report: Report, models: Sequence[str]) -> str:
    points, imported = protocol(report["plan"], models), report["imported"]["labels"]
    omitted = PLAYED_HERE if imported and imported == report["labels"] else []
    omitted = omitted + ["Assistant"] * (not (report["assist"] and report["assist"]["predicted"]))
    sentences = [
        CAVEATS["simulated"] * report["study"]["simulated"],
        CAVEATS["sample"] * report["study"]["sample"],
        *(text for heading, text in points.items() if heading not in omitted),
        *_outcome(report),
    ]
    return " ".join(filter(None, sentences))


def _aim(plan: Plan, models: Sequence[str]) -> str:
    if challenger := plan["challenger"]:
        others = listed([name for name in models if name != challenger])
        aim = f"tests whether {challenger} is more precise than {others}"
        if margin := plan["margin"]:
            aim += f", or at least no worse by a margin of {margin_points(margin)}"
    elif plan["goal"] == BEST:
        aim = f"seeks the most precise of {listed(models)}"
    else:
        aim = f"{'compares' if len(models) > 1 else 'measures'} the precision of {listed(models)}"
    return f"The study, run with Similarity Lab, {aim}."


def _population(plan: Plan) -> str:
    if plan["choice"] == FREE:
        return f"Participants choose freely among {movies_of(plan)}, which favours famous ones."
    noun = noun_of(plan)
    offer = f"choose among {OFFER_SIZES[plan['choice']]} {noun.plural} at a time"
    how = f"are assigned each {noun}" if plan["choice"] == ASSIGNED else offer
    bands = "bands of popularity among " * has_popularity(plan)
    return (
        f"Participants {how}, and may pass on what they do not know. Offers are spread over "
        f"{bands}{movies_of(plan)}."
    )


def _dealing(plan: Plan) -> str:
    task = (
        f"For each {noun_of(plan)}, a participant judges up to {DECK_SIZE} candidates from the "
        "pooled lists as similar or not, in random order and blind to the models."
    )
    if plan["goal"] == RANK:
        return (
            f"{task} Every candidate has the same chance of being dealt, and a deck serves up to "
            f"{PARTICIPANTS_PER_DECK} participants."
        )
    return (
        f"{task} Candidates on which the models still in contention differ are up to {FOCUS} times "
        "as likely to be dealt as the others, and answers are weighted by the inverse of their "
        "chance."
    )


def _size(plan: Plan) -> str:
    size, tasks = plan["participants"], plan["tasks"]
    planned = (
        f"The planned size is {counted(size, 'participant')}" if size else "No size is planned"
    )
    return planned + (f", with a quota of {counted(tasks, 'task')} each." if tasks else ".")


def _test(plan: Plan) -> str:
    boundary = "an O'Brien–Fleming-like" if plan["participants"] else "a normal-mixture"
    family = "the challenger's comparisons" if plan["challenger"] else "all pairs of models"
    best = ", which a model that wins every one of its comparisons does not need"
    return (
        f"Differences are tested two-sided at the {ALPHA:.0%} level against {boundary} sequential "
        f"boundary, which allows for any number of looks, with Holm's correction over {family}"
        f"{best * (plan['goal'] == BEST)}."
    )


def _stopping(plan: Plan) -> str:
    ends = (
        f"{'at its planned size or ' * bool(plan['participants'])}when the experimenter closes it"
    )
    if plan["goal"] == RANK:
        return f"The study concludes {ends}."
    known = "one model beats every other"
    if plan["challenger"]:
        outcomes = "won, tied within the margin or lost beyond it" if plan["margin"] else "decided"
        known = f"every comparison is {outcomes}"
    return (
        f"From {LEAST_PARTICIPANTS} participants on, the study stops by itself once {known}. "
        f"Otherwise it concludes {ends}."
    )


def _screening(plan: Plan) -> str:
    fast = f"tasks done in under {LEAST_SECONDS_PER_ANSWER} seconds an answer"
    rules = [fast] * plan["screening"]
    if limit := plan["attention_limit"]:
        rules.append(f"participants who fail {counted(limit, 'attention card')}")
    if not rules:
        return "No answers are screened out automatically."
    return f"Screening sets aside {listed(rules)}, unless the experimenter admits them."


def _outcome(report: Report) -> list[str]:
    conclusion, headline = report["conclusion"], report["verdict"]["headline"]
    decision = conclusion or report["deciding"]
    size = f"{counted(decision['labels'], 'answer')} from "
    size += counted(decision["participants"], "participant")
    left_out = [
        f"{counted(count, noun)} {fate}"
        for count, noun, fate in [
            (report["excluded"]["participants"], "participant", "excluded by the experimenter"),
            (report["set_aside"]["tasks"], "task", "set aside by the screening"),
            (report["repeats"]["participants"], "repeat account", "not counted"),
            (report["withdrawn"], "participant", "who withdrew"),
        ]
        if count
    ]
    imported, unknown = report["imported"]["labels"], report["unknown_sampling"]["labels"]
    return [
        f"The study {ENDINGS[conclusion['reason']]} on {conclusion['at'][:10]}, with {size}. "
        f"Verdict: {headline}."
        if conclusion
        else f"The study has not concluded. Provisional verdict, on {size}: {headline}.",
        f"The data include {counted(imported, 'answer')} collected elsewhere." * bool(imported),
        f"The verdict leaves out {counted(unknown, 'answer')} of unknown sampling." * bool(unknown),
        f"To date, there are {listed(left_out)}." * bool(left_out),
        "The answers that count have changed since the conclusion, which stands as it was."
        * bool(report["since_conclusion"]),
    ]
