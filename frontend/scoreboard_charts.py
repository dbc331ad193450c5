"""Where the scoreboard's marks go. Positions are percentages, so charts fit any width."""

import math
from itertools import accumulate
from typing import Any

from labelling.analysis.report.shapes import Counts, ModelResult, Moment, Slice, Survey

# A cell that rests on fewer non-skip answers is left unshaded.
FEW_ANSWERS = 20
EFFORT_BARS = 60


Points = list[tuple[int, float]]


def timeline(moments: list[Moment], colours: dict[str, int]) -> dict[str, Any] | None:
    """A line per model over the number of answers."""
    lines = {
        colour: [(m["labels"], p) for m in moments if (p := m["precision"][name]) is not None]
        for name, colour in colours.items()
    }
    plot = _plot(lines, {})
    return plot and plot | {"first": moments[0], "last": moments[-1]}


def depths(models: list[ModelResult], colours: dict[str, int]) -> dict[str, Any] | None:
    """A line per model over the depth at which its lists are cut, within its intervals."""
    lines, bands = {}, {}
    for model in models:
        colour, figures = colours[model["name"]], model["precision_at"]
        lines[colour] = [(at["k"], p) for at in figures if (p := at["precision"]) is not None]
        known = [(at["k"], bounds) for at in figures if (bounds := at["precision_ci"])]
        bands[colour] = [(k, low) for k, (low, _) in known]
        bands[colour] += [(k, high) for k, (_, high) in reversed(known)]
    return _plot(lines, bands)


def _plot(lines: dict[int, Points], bands: dict[int, Points]) -> dict[str, Any] | None:
    """By colour, on an axis that ends at whole tenths."""
    points = [point for shape in [*lines.values(), *bands.values()] for point in shape]
    steps, values = sorted({x for x, _ in points}), [y for _, y in points]
    if len(steps) < 2:
        return None
    low = min(math.floor(min(values) * 10), 9)
    high = max(math.ceil(max(values) * 10), low + 1)
    across = {x: (x - steps[0]) / (steps[-1] - steps[0]) for x in steps}

    def placed(shapes: dict[int, Points]) -> dict[int, str]:
        return {
            colour: " ".join(
                f"{across[x] * 100:.2f},{(high - y * 10) / (high - low) * 100:.2f}"
                for x, y in shape
            )
            for colour, shape in shapes.items()
        }

    return {
        "lines": placed(lines),
        "bands": placed(bands),
        "across": across,
        "ticks": [
            {"label": f"{tenth * 10}%", "y": (high - tenth) / (high - low)}
            for tenth in range(low, high + 1)
        ],
    }


def heat_table(slices: list[Slice], names: list[str]) -> list[dict[str, Any]]:
    def cell(counts: Counts) -> tuple[str, str, str]:
        judged, precision = counts["tp"] + counts["fp"], counts["precision"]
        shade = "few" if judged < FEW_ANSWERS else min(int(5 * (precision or 0)), 4)
        return "–" if precision is None else f"{precision:.0%}", f"{judged:,}", f"shade-{shade}"

    return [
        {"label": row["label"], "cells": [cell(row["models"][name]) for name in names]}
        for row in slices
    ]


def likert_bars(survey: Survey | None) -> list[dict[str, Any]]:
    rows = []
    for statement in survey["statements"] if survey else []:
        counts = statement["counts"]
        parts = [
            {"x": (end - count) / sum(counts), "width": count / sum(counts)}
            for count, end in zip(counts, accumulate(counts), strict=True)
        ]
        rows.append({**statement, "parts": parts})
    return rows


def effort(answer_counts: list[int]) -> list[float]:
    """Bar heights for the participants, busiest first; of a crowd, an even sample."""
    step = max(math.ceil(len(answer_counts) / EFFORT_BARS), 1)
    return [count / answer_counts[0] for count in answer_counts[::step]]
