"""The report for a terminal."""

from labelling.analysis.report.shapes import Report
from labelling.analysis.report.wording import (
    PROVISIONAL,
    counted,
    decimal,
    interval,
    notes,
    p_value,
    percent,
    points,
    text_table,
)
from labelling.analysis.stats.classical import ChiSquared


def report_text(report: Report) -> str:
    study, verdict = report["study"], report["verdict"]
    size = f"{counted(report['labels'], 'answer')} from "
    size += counted(report["participants"], "participant")
    parts = [
        [f"{study['slug']} ({study['status']}): {size}", *notes(report)],
        [f"{verdict['headline']}.", *verdict["details"]],
    ]
    if report["labels"]:
        parts[-1] += [PROVISIONAL] * verdict["provisional"]
        parts += [[_models(report)], _comparisons(report), _summary(report), _survey(report)]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _models(report: Report) -> str:
    header = ["Model", "Precision", "95% interval", "TP", "FP", "Skips", "FDR", "Skip rate"]
    rows = [
        [
            model["name"],
            percent(model["precision"]),
            interval(model["precision_ci"]),
            *(f"{count:,}" for count in (model["tp"], model["fp"], model["skipped"])),
            *map(percent, (model["fdr"], model["skip_rate"], model["consensus"], model["share"])),
        ]
        for model in report["models"]
    ]
    return text_table([*header, "Consensus", "Exposure"], rows)


def _comparisons(report: Report) -> list[str]:
    paper = {frozenset((test["a"], test["b"])): test for test in report["tests"]["pairwise"]}
    rows = [
        [
            f"{pair['a']} − {pair['b']}",
            points(pair["difference"]),
            " to ".join(map(points, pair["difference_ci"])),
            p_value(pair["p_adjusted"]),
            p_value(paper[frozenset((pair["a"], pair["b"]))]["p_adjusted"]),
        ]
        for pair in report["comparisons"]
    ]
    header = ["Difference", "Points", "95% interval", "Clustered p (Holm)", "The paper's p (BH)"]
    return [text_table(header, rows)] if rows else []


def _summary(report: Report) -> list[str]:
    agreement, activity, overlap = report["agreement"], report["activity"], report["overlap"]
    via = (f"{name} {percent(way['share'])}" for name, way in activity["chosen_via"].items())
    return [
        "The paper's tests, which treat answers as independent:",
        f"  equal precision: {_test(report['tests']['precision'])}",
        f"  equal exposure: {_test(report['tests']['exposure'])}",
        f"Agreement on {counted(agreement['pairs'], 'repeated pair')}: complete consensus "
        f"{percent(agreement['consensus'])}, Krippendorff's alpha {decimal(agreement['alpha'])}",
        f"Tasks: {activity['tasks']:,}, finished {percent(activity['finished_share'])}, mean "
        f"seconds {decimal(activity['seconds_per_task']['mean'], 0)}, "
        f"mean list depth {decimal(activity['mean_depth'], 1)}",
        f"Per participant: {decimal(activity['tasks_per_participant']['mean'], 1)} tasks, "
        f"{decimal(activity['answers_per_participant']['mean'], 1)} answers",
        f"Movies: {activity['movies']:,} judged, {activity['chosen_movies']:,} chosen "
        f"({', '.join(via)})",
        f"Pairs in more than one model's list: {percent(overlap['shared'] if overlap else None)}",
    ]


def _test(test: ChiSquared) -> str:
    if test["p"] is None:
        return "cannot be computed"
    return f"chi-squared {decimal(test['chi2'])}, df {test['df']}, p {p_value(test['p'])}"


def _survey(report: Report) -> list[str]:
    if not (survey := report["survey"]):
        return []
    rows = [[row["question"], decimal(row["mean"], 1)] for row in survey["statements"]]
    title = f"Exit survey, {counted(survey['respondents'], 'respondent')}"
    return [text_table([title, "Mean of 1–5"], rows)]
