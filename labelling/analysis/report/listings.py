"""The report's tables as text, which the HTML report and the LaTeX files both show."""

from dataclasses import dataclass

from labelling.analysis.report.shapes import Report, Spread
from labelling.analysis.report.wording import UNKNOWN, decimal, interval, p_value, percent, points
from labelling.analysis.stats.classical import ChiSquared
from labelling.results.export.findings import Findings


@dataclass(frozen=True)
class Listing:
    caption: str
    header: list[str]
    rows: list[list[str]]


def main_listings(findings: Findings) -> dict[str, Listing]:
    report = findings.report
    return {
        "results": _results(findings),
        "counts": _counts(report),
        "comparisons": _comparisons(report),
        "tests": _tests(report),
        "summary": _summary(report),
    }


def _results(findings: Findings) -> Listing:
    return Listing(
        "Precision, TP / (TP + FP), and false discovery rate, FP / (TP + FP + skips). "
        "Intervals are clustered by participant and by chosen movie.",
        ["Model", "Precision", "95% interval", "FDR", "95% interval", "Skip rate"],
        [
            [
                model["name"],
                percent(model["precision"]),
                interval(model["precision_ci"]),
                percent(model["fdr"]),
                interval(findings.fdr_intervals[model["name"]]),
                percent(model["skip_rate"]),
            ]
            for model in findings.report["models"]
        ],
    )


def _counts(report: Report) -> Listing:
    counts = {m["name"]: (m["tp"], m["fp"], m["skipped"]) for m in report["models"]}
    tp, fp, skips = map(sum, zip(*counts.values(), strict=True))
    shares = [model["share"] for model in report["models"]]
    return Listing(
        "Answers per model. An answer counts for every model that proposed its pair.",
        ["Model", "TP", "FP", "Skips", "TP + FP", "Total", "Exposure"],
        [
            [name, *(f"{n:,}" for n in (*row, sum(row[:2]), sum(row))), percent(share)]
            for (name, row), share in zip(
                [*counts.items(), ("Sum", (tp, fp, skips))], [*shares, None], strict=True
            )
        ],
    )


def _comparisons(report: Report) -> Listing:
    return Listing(
        "Differences in precision, in percentage points, clustered by participant and by chosen "
        "movie. Each interval is for its pair alone; p is adjusted by Holm's method.",
        ["Models", "Difference", "95% interval", "Adjusted p"],
        [
            [
                f"{pair['a']} − {pair['b']}",
                _signed(pair["difference"]),
                " to ".join(map(_signed, pair["difference_ci"])),
                p_value(pair["p_adjusted"]),
            ]
            for pair in report["comparisons"]
        ],
    )


def _signed(difference: float) -> str:
    return points(difference).replace("-", "−")


def _tests(report: Report) -> Listing:
    def row(name: str, test: ChiSquared, p: float | None) -> list[str]:
        return [name, decimal(test["chi2"]), decimal(test["df"], 0), p_value(p)]

    tests = report["tests"]
    return Listing(
        "Chi-squared tests, which treat answers as independent and so overstate the evidence. "
        "For pairs of models, p is adjusted by Benjamini and Hochberg's method.",
        ["Hypothesis", "χ²", "df", "p"],
        [
            row("Equal exposure", tests["exposure"], tests["exposure"]["p"]),
            row("Equal precision", tests["precision"], tests["precision"]["p"]),
            *(row(f"{t['a']} = {t['b']}", t, t["p_adjusted"]) for t in tests["pairwise"]),
        ],
    )


def _summary(report: Report) -> Listing:
    activity, agreement, overlap = report["activity"], report["agreement"], report["overlap"]
    rows = {
        "Participants": f"{report['participants']:,}",
        "Answers": f"{report['labels']:,}",
        "Data points (answers, once per proposing model)": f"{activity['data_points']:,}",
        "Distinct pairs": f"{activity['pairs']:,}",
        "Distinct movies": f"{activity['movies']:,}",
        "Distinct chosen movies": f"{activity['chosen_movies']:,}",
        "Tasks": f"{activity['tasks']:,}",
        "Tasks finished": percent(activity["finished_share"]),
        "Tasks per participant, mean (SD)": _spread(activity["tasks_per_participant"]),
        "Answers per participant, mean (SD)": _spread(activity["answers_per_participant"]),
        "Seconds per finished task, mean (SD)": _spread(activity["seconds_per_task"]),
        **{
            f"Movies chosen via {name}": percent(way["share"])
            for name, way in activity["chosen_via"].items()
        },
        "Mean list depth": decimal(activity["mean_depth"], 1),
        "Pairs in more than one model's list": percent(overlap["shared"] if overlap else None),
        "Pairs with two or more answers, skips aside": f"{agreement['pairs']:,}",
        "Complete consensus among those": percent(agreement["consensus"]),
        "Krippendorff's α": decimal(agreement["alpha"]),
    }
    return Listing("The study in figures.", ["Measure", "Value"], list(map(list, rows.items())))


def _spread(spread: Spread) -> str:
    mean, sd = spread["mean"], spread["sd"]
    return UNKNOWN if mean is None else f"{decimal(mean, 1)} ({decimal(sd, 1)})"
