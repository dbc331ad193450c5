"""Figures and notes as people read them, on a page or in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from labelling.analysis.plan import BEST, FREE, RANK, Plan, has_popularity, noun_of
from labelling.analysis.report.shapes import Amendment, Assist, Report, Share
from models_catalog.wording import counted as counted

UNKNOWN = "–"
CAVEATS = {
    "simulated": "Simulated study: no person gave these answers.",
    "sample": "Bundled sample: the models rest on simulated ratings.",
}
PROVISIONAL = (
    "Provisional until the study concludes. The test allows for watching, so it is safe to close "
    "the study at any time."
)
ENDINGS = {"size": "reached its planned size", "answered": "had its answer", "closed": "was closed"}
AMENDMENTS = {"excluded": "excluded", "admitted": "counted again", "withdrew": "withdrew"}


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}"


def points(difference: float | None) -> str:
    return UNKNOWN if difference is None else f"{difference * 100:+z.1f}"


def margin_points(margin: float) -> str:
    return f"{margin:g} point{'s' * (margin != 1)}"


def decimal(value: float | None, places: int = 2) -> str:
    return UNKNOWN if value is None else f"{value:z,.{places}f}"


def p_value(p: float | None) -> str:
    return UNKNOWN if p is None else "<0.0001" if p < 0.0001 else f"{p:#.2g}"


def interval(bounds: Sequence[float] | None) -> str:
    return f"{bounds[0] * 100:.1f}–{bounds[1]:.1%}" if bounds else "too little data"


def moment(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time):%d %b %Y, %H:%M} UTC".lstrip("0")


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def victories(wins: Iterable[tuple[str, str]]) -> str:
    """Each winner and loser, as in "a and b beat c and d; c beats d"."""
    losers, winners = defaultdict(list), defaultdict(list)
    for winner, loser in wins:
        losers[winner].append(loser)
    for name, beaten in losers.items():
        winners[listed(beaten)].append(name)
    return "; ".join(
        f"{listed(names)} {'beat' if len(names) > 1 else 'beats'} {beaten}"
        for beaten, names in winners.items()
    )


def question(plan: Plan) -> str:
    if challenger := plan["challenger"]:
        margin = f", or at least no worse by {plan['margin']:g} points" if plan["margin"] else ""
        return f"Is {challenger} better than each of the others{margin}?"
    return "Which model is the best?" if plan["goal"] == BEST else "How do the models rank?"


def movies_of(plan: Plan) -> str:
    movies = f"the {plan['movies']:,}" if plan["movies"] else "all"
    if plan["among"]:
        movies += " best-known" if has_popularity(plan) else " first"
    return f"{movies} playable {noun_of(plan).plural}"


def population(plan: Plan) -> str:
    """Which movies a precision describes."""
    movies, plural = movies_of(plan), noun_of(plan).plural
    if plan["choice"] == FREE:
        return f"The {plural} that participants choose among {movies}. People favour famous ones."
    return f"Spread evenly over {movies}, except those that participants pass as unknown."


def finality(report: Report) -> str:
    """Whether the verdict can still change."""
    if not (conclusion := report["conclusion"]):
        return PROVISIONAL
    cause = ENDINGS[conclusion["reason"]]
    return f"Final since {moment(conclusion['at'])}, as the study {cause}."


def amendment(change: Amendment) -> str:
    people = counted(change["participants"], "participant")
    return f"{moment(change['at'])}: {people} {AMENDMENTS[change['kind']]}."


def notes(report: Report) -> list[str]:
    """What a reader must know about whose answers, and what models, are in the figures."""
    excluded, aside, unproposed = report["excluded"], report["set_aside"], report["unproposed"]
    limit = report["plan"]["attention_limit"]
    rules = ["answered faster than anyone can read"] * report["plan"]["screening"]
    rules += [f"played by someone who failed {counted(limit, 'attention card')}"] if limit else []
    candidates = [
        (report["study"]["simulated"], CAVEATS["simulated"]),
        (report["study"]["sample"], CAVEATS["sample"]),
        (
            report["at"],
            f"These figures are for the first {report['at']} of each list. That depth was not in "
            "the plan, so they do not change the verdict.",
        ),
        (report["labels"], f"Population: {report['population']}"),
        (
            report["labels"] and report["plan"]["goal"] != RANK,
            "Cards were dealt mostly where the contenders differ. Rates are weighted to undo "
            "that, so they differ from the plain counts.",
        ),
        (report["labels"] and report["assist"], _assistance(report["assist"])),
        (excluded["participants"], f"Excluded: {_whose(excluded)}."),
        (
            aside["labels"],
            f"Set aside: {_whose(aside)}, in {counted(aside['tasks'], 'task')} "
            f"{' or '.join(rules)}.",
        ),
        (report["late"]["labels"], f"After the conclusion, not counted: {_whose(report['late'])}."),
        (
            report["repeats"]["labels"],
            f"Repeat accounts, not counted: {_whose(report['repeats'])}.",
        ),
        (report["withdrawn"], f"Withdrew: {counted(report['withdrawn'], 'participant')}."),
        (report["imported"]["labels"], f"Imported: {_whose(report['imported'])}."),
        (
            report["unknown_sampling"]["labels"],
            f"Of unknown sampling: {_whose(report['unknown_sampling'])}. They are in the counts "
            "and precisions, but decide nothing: a model that is judged only where it overlaps "
            "other lists is judged on its best pairs.",
        ),
        (
            unproposed["pairs"],
            f"Proposed by no model: {counted(unproposed['pairs'], 'judged pair')} "
            f"with {counted(unproposed['labels'], 'answer')}, kept in the totals and in agreement.",
        ),
        *((model["basis"], f"{model['name']}: {model['basis']}") for model in report["models"]),
    ]
    return [text for applies, text in candidates if applies]


def _assistance(assist: Assist | None) -> str:
    if not (assist and assist["predicted"]):
        return "The plan names an assistant, but it has predicted none of the judged pairs yet."
    return (
        f"Predictions by {assist['name']} cover {percent(assist['predicted'])} of the answers. "
        f"They sharpen the precisions, with a strength of {assist['strength']:.2f}, "
        "and cannot bias them."
    )


def _whose(share: Share) -> str:
    people = counted(share["participants"], "participant")
    return f"{counted(share['labels'], 'answer')} from {people}"


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns: the first to the left, the others to the right."""
    first, *rest = (max(map(len, column)) for column in zip(header, *rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, rest)])
        for name, *cells in [header, *rows]
    )
