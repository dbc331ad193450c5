"""Evaluation and training as people read them. The page shows the same tables and notes."""

from typing import NamedTuple

from labelling.analysis.report.wording import (
    CAVEATS,
    UNKNOWN,
    counted,
    decimal,
    percent,
    text_table,
)
from labelling.results.evaluation.shapes import Evaluation, Interval, Training, Unmatched
from models_catalog.models import Build

UNMATCHED_SHOWN = 20


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def evaluation_text(result: Evaluation) -> str:
    parts = [
        [labels_summary(result), *evaluation_notes(result)],
        [text_table(*models_grid(result))],
    ]
    if result["comparisons"]:
        parts.append([text_table(*comparisons_grid(result))])
    parts.append(model_notes(result))
    if unmatched := result["unmatched"]:
        lines = [f"  {describe_unmatched(movie)}" for movie in unmatched[:UNMATCHED_SHOWN]]
        if len(unmatched) > len(lines):
            lines.append(f"  and {len(unmatched) - len(lines):,} more, which --json lists")
        parts.append(["Not matched:", *lines])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def labels_summary(result: Evaluation) -> str:
    return (
        f"{counted(result['pairs'], 'judged pair')} from {result['source']}, for "
        f"{counted(result['movies'], 'chosen movie')}: {result['similar']:,} similar."
    )


def evaluation_notes(result: Evaluation) -> list[str]:
    candidates = [
        (result["simulated"], CAVEATS["simulated"]),
        (result["sample"], CAVEATS["sample"]),
        (result["undecided"], f"Left out {counted(result['undecided'], 'tied or skipped pair')}."),
    ]
    return [text for applies, text in candidates if applies] + rows_left_out(
        result["unmatched"], result["unmatched_rows"], result["duplicates"], result["self_pairs"]
    )


def rows_left_out(
    unmatched: list[Unmatched], unmatched_rows: int, duplicates: int, self_pairs: int
) -> list[str]:
    causes = {
        f"for {counted(len(unmatched), 'unmatched movie')}": unmatched_rows,
        "repeating a participant's answer": duplicates,
        "pairing a movie with itself": self_pairs,
    }
    return [f"Left out {counted(rows, 'row')} {cause}." for cause, rows in causes.items() if rows]


def describe_unmatched(movie: Unmatched) -> str:
    hint = f". The catalogue has {'; '.join(movie['candidates'])}" if movie["candidates"] else ""
    return f"{movie['movie']}: {movie['reason']}, {counted(movie['rows'], 'row')}{hint}"


def models_grid(result: Evaluation) -> Grid:
    rows = [
        [
            model["name"],
            _figure(model["auc"], model["auc_ci"]),
            _figure(model["precision"], model["precision_ci"]),
            _figure(model["ndcg"], model["ndcg_ci"]),
            f"{percent(model['judged_share'])} ({model['judged_in_lists']:,})",
            f"{model['movies_with_list']:,}",
        ]
        for model in result["models"]
    ]
    header = ["Model", "AUC (95% interval)", "Precision", "nDCG", "Share judged", "Lists"]
    return Grid(header, rows)


def comparisons_grid(result: Evaluation) -> Grid:
    rows = [
        [f"{pair['a']} − {pair['b']}", _lead(pair["difference"], pair["difference_ci"])]
        for pair in result["comparisons"]
    ]
    return Grid(["Difference", "AUC (95% interval)"], rows)


def model_notes(result: Evaluation) -> list[str]:
    notes = []
    for model in result["models"]:
        parts = [model["note"]] if model["note"] else []
        if model["cross_validated"] and model["scored_share"]:
            parts.append("Each movie is scored by weights trained without it.")
        if model["scored_share"] not in (None, 1):
            parts.append(
                f"It scores {percent(model['scored_share'])} of the pairs; the rest rank last."
            )
        notes += [f"{model['name']}: {' '.join(parts)}"] * bool(parts)
    return notes


def training_text(build: Build) -> str:
    training: Training = build.inputs["training"]
    tables = (text_table(*grid(training)) for grid in (signals_grid, fields_grid))
    return "\n\n".join(["\n".join(training_summary(build)), *tables])


def training_summary(build: Build) -> list[str]:
    training: Training = build.inputs["training"]
    seeds = training["auc_by_seed"]
    lines = [
        f"Trained on {counted(training['pairs'], 'pair')} from {training['source']}.",
        f"Cross-validated AUC {_figure(training['auc'], training['auc_ci'])}, against tfidf's "
        f"{decimal(training['tfidf_auc'], 3)}: {_lead(training['lead'], training['lead_ci'])}.",
    ]
    if len(seeds) > 1:
        lines.append(
            f"Over {len(seeds)} ways to draw the folds: {min(seeds):.3f}–{max(seeds):.3f}."
        )
    if build.inputs["simulated"]:
        lines.append("The answers were simulated, so it can enter only a simulated study.")
    return lines + training["notes"]


def signals_grid(training: Training) -> Grid:
    signals = sorted(training["signals"].items(), key=lambda signal: -signal[1])
    return Grid(["Signal used", "Log odds per SD"], [[name, decimal(w)] for name, w in signals])


def fields_grid(training: Training) -> Grid:
    paper = sorted(training["paper_weights"].items(), key=lambda field: (-field[1], field[0]))
    rows = [[name, decimal(training["field_weights"][name]), decimal(w)] for name, w in paper]
    rows.append(["AUC", decimal(training["reweighted_auc"], 3), decimal(training["tfidf_auc"], 3)])
    return Grid(["TF-IDF field", "These labels", "The paper"], rows)


def _figure(value: float | None, interval: Interval) -> str:
    if value is None:
        return UNKNOWN
    bounds = f"{interval[0]:.3f}–{interval[1]:.3f}" if interval else "too little data"
    return f"{value:.3f} ({bounds})"


def _lead(value: float, interval: Interval) -> str:
    return f"{value:+z.3f}" + (f" ({interval[0]:+z.3f} to {interval[1]:+z.3f})" if interval else "")
