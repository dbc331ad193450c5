"""Where the scoreboard's marks go. Positions are percentages, so charts fit any width."""

import math
from itertools import accumulate
from typing import Any

from labelling.analysis.report.shapes import Moment, Slice, Survey

# A cell that rests on fewer non-skip answers is left unshaded.
FEW_ANSWERS = 20
EFFORT_BARS = 60


def timeline(moments: list[Moment], colours: dict[str, int]) -> dict[str, Any] | None:
    """A line per model over the number of answers, on an axis that ends at whole tenths."""
    known = {
        name: [(m["labels"], p) for m in moments if (p := m["precision"][name]) is not None]
        for name in colours
    }
    values = [p for line in known.values() for _, p in line]
    if len(moments) < 2 or not values:
        return None
    low = min(math.floor(min(values) * 10), 9)
    high = max(math.ceil(max(values) * 10), low + 1)
    first, last = moments[0]["labels"], moments[-1]["labels"]

    def place(labels: int, precision: float) -> str:
        x, y = (labels - first) / (last - first), (high - precision * 10) / (high - low)
        return f"{x * 100:.2f},{y * 100:.2f}"

    return {
        "lines": [
            {"colour": colours[name], "points": " ".join(place(*point) for point in line)}
            for name, line in known.items()
        ],
        "ticks": [
            {"label": f"{tenth * 10}%", "y": (high - tenth) / (high - low)}
            for tenth in range(low, high + 1)
        ],
        "first": moments[0],
        "last": moments[-1],
    }


def heat_table(slices: list[Slice], names: list[str]) -> list[dict[str, Any]]:
    def cell(tp: int, fp: int) -> tuple[str, str, str]:
        shade = "few" if tp + fp < FEW_ANSWERS else min(5 * tp // (tp + fp), 4)
        text = f"{tp / (tp + fp):.0%}" if tp + fp else "–"
        return text, f"{tp + fp:,}", f"shade-{shade}"

    return [
        {
            "label": row["label"],
            "cells": [cell(row["models"][name]["tp"], row["models"][name]["fp"]) for name in names],
        }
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
