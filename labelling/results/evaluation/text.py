"""Evaluation and training as people read them. The page shows the same tables and notes."""

from collections.abc import Sequence

from labelling.analysis.report.listings import Listing
from labelling.analysis.report.text import listing_text
from labelling.analysis.report.wording import (
    CAVEATS,
    UNKNOWN,
    counted,
    decimal,
    listed,
    percent,
    victories,
)
from labelling.labels.matching import Unmatched
from labelling.models import Study
from labelling.results.evaluation.shapes import (
    Comparison,
    Evaluation,
    Interval,
    ModelFigures,
    PrecisionComparison,
    Training,
)
from models_catalog.models import Build, catalogue_noun
from models_catalog.similarity.registry import is_learned

UNMATCHED_SHOWN = 20
# A model with hardly any lists would leave a study nothing to play.
FEWEST_LISTS = 5
BOUNDS = "Precision and nDCG are the least and the greatest that the unjudged pairs allow."
AUC_SCOPE = "AUC tells how a model orders these judged pairs, not how good its own lists are."


def evaluation_text(result: Evaluation, study: Study | None) -> str:
    known = findings(result, study)
    if names := ",".join(follow_up_models(result, study)):
        options = f"--like {study.slug} --add" if study else "--models"
        known += [
            "A new study can decide whose lists are better:",
            f"  create_study NEW {options} {names}",
        ]
    parts = [[labels_summary(result), *evaluation_notes(result)], known]
    parts += [[listing_text(table)] for table in evaluation_listings(result).values() if table.rows]
    parts.append(model_notes(result))
    if unmatched := result["unmatched"]:
        lines = [f"  {describe_unmatched(movie)}" for movie in unmatched[:UNMATCHED_SHOWN]]
        if len(unmatched) > len(lines):
            lines.append(f"  and {len(unmatched) - len(lines):,} more, which --json lists")
        parts.append(["Not matched:", *lines])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def evaluation_listings(result: Evaluation) -> dict[str, Listing]:
    return {
        "bounds": _bounds_listing(result),
        "precision_leads": _precision_leads_listing(result),
        "aucs": _auc_listing(result),
        "auc_leads": _auc_leads_listing(result),
    }


def labels_summary(result: Evaluation) -> str:
    chosen = catalogue_noun().that_is("chosen")
    return (
        f"{counted(result['pairs'], 'judged pair')} from {result['source']}, for "
        f"{counted(result['movies'], chosen)}: {result['similar']:,} similar."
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


def stale_notes(
    result: Evaluation, answers_changed: bool, rebuilt: list[str], removed: list[str]
) -> list[str]:
    causes = [
        (answers_changed, "The study's answers have changed since."),
        (rebuilt, f"There is a newer build of {listed(rebuilt)}."),
        (removed, f"The scored build of {listed(removed)} has been removed."),
        (not _has_bounds(result), "It was stored without bounds or corrected comparisons."),
    ]
    return [text for applies, text in causes if applies]


def findings(result: Evaluation, study: Study | None) -> list[str]:
    """What the corrected comparisons support."""
    if not _has_bounds(result):
        return []
    sentences, pairs = [], result["precision_comparisons"]
    undecided = [pair for pair in pairs if not pair["winner"]]
    if wins := _wins(pairs):
        rest = f", with {counted(len(undecided), 'comparison')} undecided" * bool(undecided)
        sentences.append(f"On precision, however the unjudged pairs turn out, {wins}{rest}.")
    elif pairs:
        sentences.append("The bounds do not show that any model's lists beat another's.")
    if wins := _wins(result["comparisons"]):
        sentences.append(f"On AUC, for these pairs only, {wins}.")
    elif result["comparisons"]:
        sentences.append("No model has a clear lead in AUC.")
    own = _models_of(study)
    if any({pair["a"], pair["b"]} <= own for pair in undecided):
        sentences.append("The study's own models are best compared on its scoreboard.")
    return sentences


def follow_up_models(result: Evaluation, study: Study | None) -> list[str]:
    """The models in an undecided comparison that a study for people could take on."""
    pairs = [pair for pair in result.get("precision_comparisons", []) if not pair["winner"]]
    names = {name for pair in pairs for name in (pair["a"], pair["b"])} - _models_of(study)
    return [
        name
        for model in _by_name(result)
        if (name := model["name"]) in names
        and model["movies_with_list"] >= min(FEWEST_LISTS, result["movies"])
        and not (is_learned(name) and name.endswith("-simulated"))
    ]


def rows_left_out(
    unmatched: list[Unmatched], unmatched_rows: int, duplicates: int, self_pairs: int
) -> list[str]:
    noun = catalogue_noun()
    causes = {
        f"for {counted(len(unmatched), noun.that_is('unmatched'))}": unmatched_rows,
        "repeating a participant's answer": duplicates,
        f"pairing {noun.a} with itself": self_pairs,
    }
    return [f"Left out {counted(rows, 'row')} {cause}." for cause, rows in causes.items() if rows]


def describe_unmatched(movie: Unmatched) -> str:
    hint = f". The catalogue has {'; '.join(movie['candidates'])}" if movie["candidates"] else ""
    return f"{movie['movie']}: {movie['reason']}, {counted(movie['rows'], 'row')}{hint}"


def _bounds_listing(result: Evaluation) -> Listing:
    rows = [
        [
            model["name"],
            _bounds(model.get("precision_bounds")),
            _bounds(model.get("ndcg_bounds")),
            f"{percent(model['judged_share'])} ({model['judged_in_lists']:,})",
            f"{model['movies_with_list']:,}",
        ]
        for model in _by_name(result)
    ]
    return Listing(BOUNDS, ["Model", "Precision", "nDCG", "Share judged", "Lists"], rows)


def _precision_leads_listing(result: Evaluation) -> Listing:
    rows = [
        [
            f"{pair['a']} − {pair['b']}",
            _span(pair["difference_bounds"]),
            _span(pair["corrected_ci"]),
            f"{pair['movies']:,}",
        ]
        for pair in result.get("precision_comparisons", [])
    ]
    return Listing(
        "",
        ["Difference in precision", "Bounds", "Corrected 95% interval", catalogue_noun().heading],
        rows,
    )


def _auc_listing(result: Evaluation) -> Listing:
    models = [model for model in _by_name(result) if model["auc"] is not None]
    rows = [[model["name"], _figure(model["auc"], model["auc_ci"])] for model in models]
    return Listing(AUC_SCOPE, ["Model", "AUC (95% interval)"], rows)


def _auc_leads_listing(result: Evaluation) -> Listing:
    rows = [
        [f"{pair['a']} − {pair['b']}", _lead(pair["difference"], pair.get("corrected_ci"))]
        for pair in result["comparisons"]
    ]
    return Listing("", ["Difference", "AUC (corrected 95% interval)"], rows)


def model_notes(result: Evaluation) -> list[str]:
    notes = []
    for model in _by_name(result):
        parts = [model["note"]] if model["note"] else []
        if model["cross_validated"] and model["scored_share"]:
            parts.append(f"Each {catalogue_noun()} is scored by weights trained without it.")
        if model["scored_share"] not in (None, 1):
            parts.append(
                f"It scores {percent(model['scored_share'])} of the pairs; the rest rank last."
            )
        notes += [f"{model['name']}: {' '.join(parts)}"] * bool(parts)
    return notes


def training_text(build: Build) -> str:
    training: Training = build.inputs["training"]
    tables = (listing_text(listing(training)) for listing in (signals_listing, fields_listing))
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


def signals_listing(training: Training) -> Listing:
    signals = sorted(training["signals"].items(), key=lambda signal: -signal[1])
    return Listing(
        "", ["Signal used", "Log odds per SD"], [[name, decimal(w)] for name, w in signals]
    )


def fields_listing(training: Training) -> Listing:
    paper = sorted(training["paper_weights"].items(), key=lambda field: (-field[1], field[0]))
    rows = [[name, decimal(training["field_weights"][name]), decimal(w)] for name, w in paper]
    rows.append(["AUC", decimal(training["reweighted_auc"], 3), decimal(training["tfidf_auc"], 3)])
    return Listing("", ["TF-IDF field", "These labels", "The paper"], rows)


def _has_bounds(result: Evaluation) -> bool:
    """Results that the console stored before there were bounds are shown as far as they go."""
    return "precision_comparisons" in result


def _models_of(study: Study | None) -> set[str]:
    return set(study.model_names) if study else set()


def _by_name(result: Evaluation) -> list[ModelFigures]:
    return sorted(result["models"], key=lambda model: model["name"])


def _wins(pairs: Sequence[Comparison | PrecisionComparison]) -> str:
    wins = ((p["winner"], p["b"] if p["winner"] == p["a"] else p["a"]) for p in pairs)
    return victories(sorted((winner, loser) for winner, loser in wins if winner))


def _figure(value: float | None, interval: Interval) -> str:
    if value is None:
        return UNKNOWN
    return f"{value:.3f} ({_bounds(interval) if interval else 'too little data'})"


def _bounds(bounds: Interval) -> str:
    return f"{bounds[0]:z.3f}–{bounds[1]:z.3f}" if bounds else UNKNOWN


def _span(interval: Interval) -> str:
    return f"{interval[0]:+z.3f} to {interval[1]:+z.3f}" if interval else "too little data"


def _lead(value: float, interval: Interval) -> str:
    return f"{value:+z.3f}" + (f" ({_span(interval)})" if interval else "")
