"""Figures and notes as people read them, on a page or in a terminal."""

from collections.abc import Sequence

from labelling.analysis.report.shapes import Report
from models_catalog.catalogue.summary import counted as counted

UNKNOWN = "–"
CAVEATS = {
    "simulated": "Simulated study: no person gave these answers.",
    "sample": "Bundled sample: the models rest on simulated ratings.",
}
PROVISIONAL = (
    "Provisional until the study closes, or its preset number of participants are done and every "
    "model has enough data. "
    "Stopping as soon as a result looks good names false winners."
)


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}"


def points(difference: float | None) -> str:
    return UNKNOWN if difference is None else f"{difference * 100:+z.1f}"


def decimal(value: float | None, places: int = 2) -> str:
    return UNKNOWN if value is None else f"{value:z,.{places}f}"


def p_value(p: float | None) -> str:
    return UNKNOWN if p is None else "< 0.0001" if p < 0.0001 else f"{p:#.2g}"


def interval(bounds: Sequence[float] | None) -> str:
    return f"{bounds[0] * 100:.1f}–{bounds[1]:.1%}" if bounds else "too little data"


def notes(report: Report) -> list[str]:
    """What a reader must know about whose answers are in the figures."""
    excluded, imported, unproposed = report["excluded"], report["imported"], report["unproposed"]
    reasons = "; ".join(f"{row['reason']} ({row['participants']})" for row in excluded["reasons"])
    candidates = [
        (report["study"]["simulated"], CAVEATS["simulated"]),
        (report["study"]["sample"], CAVEATS["sample"]),
        (
            excluded["participants"],
            f"Excluded: {counted(excluded['participants'], 'participant')} "
            f"with {counted(excluded['labels'], 'answer')}. Reasons: {reasons}.",
        ),
        (report["withdrawn"], f"Withdrew: {counted(report['withdrawn'], 'participant')}."),
        (
            imported["labels"],
            f"Imported: {counted(imported['labels'], 'answer')} "
            f"from {counted(imported['participants'], 'participant')}.",
        ),
        (
            unproposed["pairs"],
            f"Proposed by no model: {counted(unproposed['pairs'], 'judged pair')} "
            f"with {counted(unproposed['labels'], 'answer')}, kept in the totals and in agreement.",
        ),
    ]
    return [text for applies, text in candidates if applies]


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns: the first to the left, the others to the right."""
    first, *rest = (max(map(len, column)) for column in zip(header, *rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, rest)])
        for name, *cells in [header, *rows]
    )
