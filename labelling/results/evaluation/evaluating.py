"""Scoring built models against judged pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb

import numpy as np

from labelling.analysis.stats.bounds import ndcg_bounds, precision_bounds, precision_lead
from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.metrics import (
    Estimate,
    MarkedLists,
    auc,
    judged_ndcg,
    judged_precision,
    judged_share,
    mark_lists,
)
from labelling.results.evaluation.labels import Judged, Labels
from labelling.results.evaluation.shapes import (
    Comparison,
    Evaluation,
    Interval,
    ModelFigures,
    PrecisionComparison,
)
from labelling.results.evaluation.staleness import labels_digest
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.builds import load_lists, no_models
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.registry import is_learned
from models_catalog.similarity.scoring import learned_as_built, pair_scorer

CHANGED = "The catalogue has changed since this build; pairs are scored on it as it is now."


@dataclass(frozen=True)
class Output:
    """What a model says of the judged pairs and their chosen movies."""

    lists: Lists = field(default_factory=lambda: Lists.empty(np.empty(0, np.int32)))
    scores: Array | None = None
    note: str = ""


def evaluate_models(
    labels: Labels, builds: Sequence[Build], progress: Progress = silent
) -> Evaluation:
    """The builds' figures, by name: only the comparisons say which model is better."""
    labels.require_pairs()
    if not builds:
        raise no_models()
    judged, corpus, catalogue = labels.judged, load_corpus(), Catalogue.require()
    movie_ids = np.unique(judged.movie)
    models, aucs, marked = [], {}, {}
    for build in sorted(builds, key=lambda build: build.name):
        progress(f"Scoring {build.name}")
        output = model_output(build, judged, corpus, progress)
        estimate = Estimate() if output.scores is None else auc(judged, output.scores)
        recomputed = output.scores is not None and "file" not in build.inputs
        stale = recomputed and build.inputs["revision"] != str(catalogue.revision)
        lists = mark_lists(judged, output.lists.rows(movie_ids))
        models.append(_figures(build, lists, output, estimate, CHANGED if stale else output.note))
        if estimate.value is not None:
            aucs[build.name] = estimate
        if lists.listed.any():
            marked[build.name] = lists
    return Evaluation(
        source=labels.source,
        simulated=labels.simulated,
        sample=catalogue.is_sample,
        pairs=len(judged),
        similar=int(judged.similar.sum()),
        movies=len(movie_ids),
        undecided=labels.undecided,
        models=models,
        comparisons=_auc_comparisons(aucs),
        precision_comparisons=_precision_comparisons(marked),
        labels_digest=labels_digest(judged),
        duplicates=labels.duplicates,
        self_pairs=labels.self_pairs,
        unmatched_rows=labels.unmatched_rows,
        unmatched=labels.unmatched,
    )


def model_output(
    build: Build, judged: Judged, corpus: Corpus, progress: Progress = silent
) -> Output:
    if is_learned(build.name):
        try:
            return _held_out(build, judged, corpus, progress)
        except InputError as error:
            # Its stored lists are no stand-in: the weights behind them may have seen these pairs.
            return Output(note=f"It cannot be scored here. {error}")
    lists = load_lists(build)
    try:
        if (model := pair_scorer(build, corpus)) is None:
            return Output(lists)
        return Output(lists, np.asarray(model.score(judged.movie, judged.candidate), float))
    except InputError as error:
        return Output(lists, note=f"Only its lists are scored. {error}")


def _held_out(build: Build, judged: Judged, corpus: Corpus, progress: Progress) -> Output:
    """Scores and lists by the weights that saw no pair of the movie, whatever the labels are."""
    model = learned_as_built(build, corpus, progress, unseen=True)
    lists = model.rerank(np.unique(judged.movie), progress)
    return Output(lists, model.score(judged.movie, judged.candidate))


def _figures(
    build: Build, lists: MarkedLists, output: Output, estimate: Estimate, note: str
) -> ModelFigures:
    precision, ndcg, share = judged_precision(lists), judged_ndcg(lists), judged_share(lists)
    return ModelFigures(
        name=build.name,
        built_at=build.created_at.isoformat(),
        cross_validated=is_learned(build.name),
        auc=estimate.value,
        auc_ci=estimate.interval,
        scored_share=None if output.scores is None else float(1 - np.isnan(output.scores).mean()),
        precision_bounds=precision_bounds(lists),
        ndcg_bounds=ndcg_bounds(lists),
        precision=precision.value,
        precision_ci=precision.interval,
        ndcg=ndcg.value,
        ndcg_ci=ndcg.interval,
        judged_share=share.value,
        judged_share_ci=share.interval,
        judged_in_lists=int(lists.judged.sum()),
        movies_with_list=int(np.count_nonzero(lists.lengths)),
        note=note,
    )


def _auc_comparisons(aucs: dict[str, Estimate]) -> list[Comparison]:
    """The highest AUC against each of the others."""
    best = max(aucs, key=lambda name: aucs[name].value or 0, default="")
    comparisons = []
    for other in sorted(aucs.keys() - {best}):
        lead, interval = aucs[best].lead_over(aucs[other])
        # Any model might have come out highest, so every pair counts as a comparison.
        corrected = aucs[best].lead_over(aucs[other], comb(len(aucs), 2))[1]
        comparisons.append(
            Comparison(
                a=best,
                b=other,
                difference=lead,
                difference_ci=interval,
                corrected_ci=corrected,
                winner=_winner(best, other, corrected),
            )
        )
    return comparisons


def _precision_comparisons(marked: dict[str, MarkedLists]) -> list[PrecisionComparison]:
    return [
        PrecisionComparison(
            a=a,
            b=b,
            movies=lead.movies,
            difference_bounds=lead.bounds,
            corrected_ci=lead.interval,
            winner=_winner(a, b, lead.interval),
        )
        for a, b in combinations(marked, 2)
        if (lead := precision_lead(marked[a], marked[b], comb(len(marked), 2)))
    ]


def _winner(a: str, b: str, lead: Interval) -> str | None:
    low, high = lead or (0, 0)
    return a if low > 0 else b if high < 0 else None
