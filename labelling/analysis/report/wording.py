"""Figures and notes as people read them, on a page or in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from labelling.analysis.report.shapes import Amendment, Report, Share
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
AMENDMENTS = {"excluded": "excluded", "admitted": "counted again", "withdrew": "withdrew"}


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}"


def points(difference: float | None) -> str:
    return UNKNOWN if difference is None else f"{difference * 100:+z.1f}"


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


def finality(report: Report) -> str:
    """Whether the verdict can still change."""
    if not (conclusion := report["conclusion"]):
        return PROVISIONAL
    cause = "reached its planned size" if conclusion["reason"] == "size" else "was closed"
    return f"Final since {moment(conclusion['at'])}, as the study {cause}."


def amendment(change: Amendment) -> str:
    people = counted(change["participants"], "participant")
    return f"{moment(change['at'])}: {people} {AMENDMENTS[change['kind']]}."


def notes(report: Report) -> list[str]:
    """What a reader must know about whose answers are in the figures."""
    excluded, aside, unproposed = report["excluded"], report["set_aside"], report["unproposed"]
    limit = report["plan"]["attention_limit"]
    rules = ["answered faster than anyone can read"] * report["plan"]["screening"]
    rules += [f"played by someone who failed {counted(limit, 'attention card')}"] if limit else []
    candidates = [
        (report["study"]["simulated"], CAVEATS["simulated"]),
        (report["study"]["sample"], CAVEATS["sample"]),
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
    ]
    return [text for applies, text in candidates if applies]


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
