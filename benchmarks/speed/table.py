"""Figures beside their targets, as Markdown."""

import math
from collections.abc import Iterable, Sequence

Row = Sequence[str]
COLUMNS = ["Work", "Ours", "Peer", "Ratio", "Target", "Result"]


def markdown(rows: Iterable[Row], columns: Row = COLUMNS) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(value: float, unit: str) -> str:
    digits = 0 if value >= 100 or isinstance(value, int) else 1 if value >= 10 else 2
    return f"{value:,.{digits}f}{'' if unit in ('x', '/s', '') else ' '}{unit}"


def p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def plain(work: str, ours: float, unit: str, peer: str = "") -> Row:
    return [work, figure(ours, unit), peer, "", "", ""]


def at_most(work: str, ours: float, unit: str, limit: float) -> Row:
    target = f"at most {limit:,g} {unit}".strip()
    return [work, figure(ours, unit), "", "", target, _result(ours <= limit)]


def faster(work: str, ours: float, unit: str, peer: str, theirs: float, least: float | None) -> Row:
    """The ratio is our speed over theirs, whether the figures are rates or times."""
    ratio = ours / theirs if unit == "/s" else theirs / ours
    verdict = ["", ""] if least is None else [f"at least {least:g}x", _result(ratio >= least)]
    figures = [figure(ours, unit), f"{peer} {figure(theirs, unit)}"]
    return [work, *figures, f"{figure(ratio, 'x')} the speed", *verdict]


def within(work: str, ours: float, unit: str, peer: str, theirs: float, most: float) -> Row:
    """The ratio is our cost over theirs."""
    ratio = ours / theirs
    figures = [figure(ours, unit), f"{peer} {figure(theirs, unit)}"]
    verdict = [f"at most {most:g}x", _result(ratio <= most)]
    return [work, *figures, f"{figure(ratio, 'x')} the cost", *verdict]


def _result(met: bool) -> str:
    return "met" if met else "**missed**"
