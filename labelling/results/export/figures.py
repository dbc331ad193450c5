"""The report's figures, one column of a two-column paper wide."""

import io
from itertools import cycle
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from labelling.analysis.report.shapes import Report
from labelling.analysis.report.wording import percent
from labelling.analysis.stats.intervals import Interval

WIDTH = 3.4
# Okabe and Ito's colours, which stay apart for colour-blind readers and in greyscale.
BLUE, ORANGE, GREY, INK = "#0072b2", "#e69f00", "#d5d5d5", "#222222"
PALE_BLUE, PALE_ORANGE = "#73b1d5", "#f1ca73"
LINES = list(zip([BLUE, ORANGE, "#009e73", "#cc79a7", "#d55e00", INK], "os^vDx", strict=True))
STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "text.color": INK,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.handlelength": 1.1,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.borderpad": 0,
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
}
# Matplotlib's style is global, and a web worker has several threads.
_drawing = Lock()


def draw_figure(report: Report, name: str, format: str, caveat: str) -> bytes:
    rows = {"participants": 4, "depth": 6}.get(name, len(report["models"]))
    with _drawing, matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 0.75 + 0.28 * rows), layout="constrained")
        axes = figure.add_subplot()
        axes.grid(axis="x")
        DRAWINGS[name](axes, report)
        if caveat:
            figure.suptitle(caveat.replace(". ", ".\n"), size=6.5, color="#ab2740")
        image = io.BytesIO()
        figure.savefig(image, format=format)
    return image.getvalue()


def _answers(axes: Axes, report: Report) -> None:
    models = report["models"]
    stacks = {
        ("Similar (TP)", BLUE): [model["tp"] for model in models],
        ("Not similar (FP)", ORANGE): [model["fp"] for model in models],
        ("Skipped", GREY): [model["skipped"] for model in models],
    }
    ends = [0] * len(models)
    for (label, colour), counts in stacks.items():
        axes.barh(range(len(models)), counts, 0.62, ends, color=colour, label=label)
        ends = [end + count for end, count in zip(ends, counts, strict=True)]
    _label_rows(axes, report, [f"{end:,}" for end in ends])
    _count_axis(axes, max(ends))
    axes.figure.legend(loc="outside lower center", ncols=3)


def _precision(axes: Axes, report: Report) -> None:
    rates = [(model["precision"], model["precision_ci"]) for model in report["models"]]
    _rates(axes, report, rates, PALE_BLUE)
    axes.set_xlabel("Precision, with 95% interval")


def _fdr(axes: Axes, report: Report) -> None:
    models = report["models"]
    _rates(axes, report, [(m["fdr"], m["fdr_ci"]) for m in models], PALE_ORANGE)
    axes.set_xlabel("False discovery rate, with 95% interval")


def _depth(axes: Axes, report: Report) -> None:
    for model, (colour, marker) in zip(report["models"], cycle(LINES)):
        known = [at for at in model["precision_at"] if at["precision"] is not None]
        points: Any = [at["k"] for at in known], [at["precision"] for at in known]
        axes.plot(*points, color=colour, marker=marker, ms=2.5, lw=1, label=model["name"])
        if bounds := [(at["k"], *ends) for at in known if (ends := at["precision_ci"])]:
            k, low, high = zip(*bounds, strict=True)
            axes.fill_between(k, low, high, color=colour, alpha=0.15, lw=0)
    axes.set(xlabel="k", ylabel="Precision, 95% interval", ylim=(0, 1))
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 5]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.figure.legend(loc="outside lower center", ncols=2)


def _participants(axes: Axes, report: Report) -> None:
    activity = report["activity"]
    counts, median = activity["answer_counts"], activity["answers_per_participant"]["median"]
    if len(counts) <= 50:
        axes.barh(range(len(counts)), counts, 0.75, color=BLUE)
    else:
        edges = [row - 0.5 for row in range(len(counts) + 1)]
        axes.stairs(counts, edges, orientation="horizontal", fill=True, color=BLUE)
    if median is not None:
        axes.axvline(median, color=INK, linewidth=0.8, dashes=(3, 2), label=f"Median {median:,.0f}")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0.2, handlelength=2)
    axes.set(yticks=[], ylim=(max(len(counts), 1) - 0.3, -0.7))
    axes.set_ylabel(f"Participants (n = {len(counts):,})")
    _count_axis(axes, max(counts, default=0))


def _rates(
    axes: Axes, report: Report, rates: list[tuple[float | None, Interval | None]], colour: str
) -> None:
    for row, (rate, bounds) in enumerate(rates):
        if rate is not None:
            axes.barh(row, rate, 0.62, color=colour)
        if bounds:
            axes.plot(
                bounds, [row, row], "|-", color=INK, linewidth=0.9, markersize=5, clip_on=False
            )
    _label_rows(axes, report, [percent(rate) for rate, _ in rates])
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _label_rows(axes: Axes, report: Report, values: list[str]) -> None:
    """Each model's name on the left, and its value on the right."""
    names = [model["name"] for model in report["models"]]
    axes.figure.set_figwidth(WIDTH + 0.065 * max(0, max(map(len, names)) - 18))  # type: ignore[union-attr]
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.45, -0.55)
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(names)), values)
    right.spines["right"].set_visible(False)


def _count_axis(axes: Axes, largest: int) -> None:
    axes.set(xlabel="Answers", xlim=(0, max(largest, 1) * 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")


DRAWINGS = {
    "answers": _answers,
    "precision": _precision,
    "fdr": _fdr,
    "participants": _participants,
    "depth": _depth,
}
