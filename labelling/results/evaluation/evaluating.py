"""Scoring built models against judged pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from labelling.analysis.stats.counts import Array
from labelling.results.evaluation.corpus import without_tmdb
from labelling.results.evaluation.labels import Judged, Labels
from labelling.results.evaluation.metrics import Estimate, auc, list_figures
from labelling.results.evaluation.shapes import Comparison, Evaluation, ModelFigures
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.embedding import Embedding
from models_catalog.similarity.interface import Corpus, ScoresPairs
from models_catalog.similarity.learned.model import Learned, Weights
from models_catalog.similarity.learned.signals import Signals
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.registry import EMBEDDING, is_learned, model_class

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
    """The builds' figures, best AUC first, and then those that have only lists."""
    labels.require_pairs()
    if not builds:
        raise InputError("No model has been built yet. Run `build_models` first.")
    judged, corpus, catalogue = labels.judged, load_corpus(), Catalogue.require()
    models, aucs = [], {}
    for build in builds:
        progress(f"Scoring {build.name}")
        output = model_output(build, judged, corpus, progress)
        estimate = Estimate() if output.scores is None else auc(judged, output.scores)
        stale = output.scores is not None and build.inputs["revision"] != str(catalogue.revision)
        models.append(_figures(build, judged, output, estimate, CHANGED if stale else output.note))
        if estimate.value is not None:
            aucs[build.name] = estimate
    models.sort(key=lambda model: (model["auc"] is None, -(model["auc"] or 0), model["name"]))
    ranked = {model["name"]: aucs[model["name"]] for model in models if model["name"] in aucs}
    return Evaluation(
        source=labels.source,
        simulated=labels.simulated,
        sample=catalogue.is_sample,
        pairs=len(judged),
        similar=int(judged.similar.sum()),
        movies=len(np.unique(judged.movie)),
        undecided=labels.undecided,
        models=models,
        comparisons=_leads(ranked),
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
    if build.from_tmdb or "file" in build.inputs:
        return Output(lists)
    try:
        if build.name == EMBEDDING:
            model: object = Embedding.as_built(corpus, build.parameters)
        else:
            model = model_class(build.name)(corpus)
        if not isinstance(model, ScoresPairs):
            return Output(lists)
        return Output(lists, np.asarray(model.score(judged.movie, judged.candidate), float))
    except InputError as error:
        return Output(lists, note=f"Only its lists are scored. {error}")


def _held_out(build: Build, judged: Judged, corpus: Corpus, progress: Progress) -> Output:
    """Scores and lists by the weights that saw no pair of the movie, whatever the labels are."""
    parameters = build.parameters
    corpus = corpus if parameters["with_tmdb"] else without_tmdb(corpus)
    embedding = parameters["embedding"] and Embedding.as_built(corpus, parameters["embedding"])
    weights = Weights.from_json(parameters["weights"])
    model = Learned(Signals(corpus, embedding, progress), weights, unseen=True)
    lists = model.rerank(np.unique(judged.movie), progress)
    return Output(lists, model.score(judged.movie, judged.candidate))


def _figures(
    build: Build, judged: Judged, output: Output, estimate: Estimate, note: str
) -> ModelFigures:
    lists = list_figures(judged, output.lists)
    return ModelFigures(
        name=build.name,
        built_at=build.created_at.isoformat(),
        cross_validated=is_learned(build.name),
        auc=estimate.value,
        auc_ci=estimate.interval,
        scored_share=None if output.scores is None else float(1 - np.isnan(output.scores).mean()),
        precision=lists.precision.value,
        precision_ci=lists.precision.interval,
        ndcg=lists.ndcg.value,
        ndcg_ci=lists.ndcg.interval,
        judged_share=lists.judged_share.value,
        judged_share_ci=lists.judged_share.interval,
        judged_in_lists=lists.judged,
        movies_with_list=lists.movies,
        note=note,
    )


def _leads(ranked: dict[str, Estimate]) -> list[Comparison]:
    """The best model against each of the others."""
    best, *others = ranked or [""]
    leads = {other: ranked[best].lead_over(ranked[other]) for other in others}
    return [
        Comparison(a=best, b=other, difference=lead, difference_ci=interval)
        for other, (lead, interval) in leads.items()
    ]
