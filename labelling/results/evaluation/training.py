"""Building `learned` from judged pairs."""

from typing import Any

import numpy as np
from django.contrib.auth.models import User

from labelling.analysis.report.wording import counted
from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.metrics import Estimate, auc
from labelling.results.evaluation.labels import Judged, Labels
from labelling.results.evaluation.shapes import Training
from labelling.results.evaluation.text import rows_left_out
from models_catalog.errors import InputError
from models_catalog.models import Build, catalogue_noun
from models_catalog.progress import Progress, silent
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.builds import catalogue_inputs, current_encoder, save_build
from models_catalog.similarity.embedding import Embedding
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.learned.model import Learned, Weights
from models_catalog.similarity.learned.signals import Signals
from models_catalog.similarity.registry import LEARNED
from models_catalog.similarity.tfidf import WEIGHTS
from models_catalog.similarity.without_tmdb import tmdb_fact_count, without_tmdb

LEAST_OF_EACH_ANSWER, LEAST_MOVIES = 10, 5
SEEDS = 5
# With more pairs than this, how the folds fall no longer matters.
PAIRS_FOR_ONE_SEED = 20_000
# Plain field scores are small numbers, the plot's most of all.
LEAST_FIELD_SPREAD = 0.01


def train_learned(
    labels: Labels,
    progress: Progress = silent,
    *,
    name: str = LEARNED,
    owner: User | None = None,
    embedding: bool = True,
    encoder: str = "",
    with_tmdb: bool = False,
) -> Build:
    """Train, cross-validate and build. The build's `inputs["training"]` is a `Training`.

    `with_tmdb` is the operator's leave to train on what came from TMDb.
    """
    labels.require_pairs()
    inputs = catalogue_inputs()
    notes = rows_left_out(
        labels.unmatched, labels.unmatched_rows, labels.duplicates, labels.self_pairs
    )
    judged, corpus = labels.judged, load_corpus()
    # Only the terminal trains without an owner.
    in_shell = owner is None
    if not with_tmdb:
        notes += _withheld(int(judged.from_tmdb.sum()), tmdb_fact_count(), in_shell)
        judged, corpus = judged.take(~judged.from_tmdb), without_tmdb(corpus)
    _require_enough(labels.source, judged, notes)
    embedded = _embedding(corpus, encoder, notes, in_shell) if embedding else None
    signals = Signals(corpus, embedded, progress)
    weights, training = _cross_validate(signals, judged, labels.source, notes, progress)
    lists = Learned(signals, weights, unseen=False).rerank(corpus.movie_ids, progress)
    parameters: dict[str, Any] = {
        "embedding": embedded and embedded.parameters,
        "with_tmdb": with_tmdb,
        "weights": weights.to_json(),
    }
    # Its own name keeps a model of made-up answers from standing in for a real one.
    name += "-simulated" * labels.simulated
    inputs |= {"simulated": labels.simulated, "training": training}
    return save_build(name, lists, parameters=parameters, inputs=inputs, owner=owner, private=True)


def _withheld(pairs: int, movies: int, in_shell: bool) -> list[str]:
    parts = [f"{counted(pairs, 'pair')} that only TMDb proposed"] * bool(pairs)
    parts += [f"TMDb's facts on {counted(movies, 'movie')}"] * bool(movies)
    if not parts:
        return []
    fix = "pass --with-tmdb" if in_shell else "whoever runs the server can train on them"
    return [f"Left out {' and '.join(parts)}. With TMDb's permission, {fix}."]


def _require_enough(source: str, judged: Judged, notes: list[str]) -> None:
    yes, movies = int(judged.similar.sum()), len(np.unique(judged.movie))
    if min(yes, len(judged) - yes) < LEAST_OF_EACH_ANSWER or movies < LEAST_MOVIES:
        cause = (
            f"There are too few pairs in {source} to train on: {yes:,} similar and "
            f"{len(judged) - yes:,} not similar, for "
            f"{counted(movies, catalogue_noun().that_is('chosen'))}. It takes "
            f"{LEAST_OF_EACH_ANSWER} of each, for {counted(LEAST_MOVIES, catalogue_noun())}."
        )
        raise InputError(" ".join([cause, *notes]))


def _embedding(corpus: Corpus, encoder: str, notes: list[str], in_shell: bool) -> Embedding | None:
    try:
        return Embedding(corpus, encoder or current_encoder())
    except InputError as error:
        if encoder:
            raise
        cause = error.for_shell if in_shell else str(error)
        notes.append(f"Trained without the embedding, which would improve it. {cause}")
        return None


def _cross_validate(
    signals: Signals, judged: Judged, source: str, notes: list[str], progress: Progress
) -> tuple[Weights, Training]:
    progress("Scoring the judged pairs")
    values, runs = signals.of(judged.movie, judged.candidate), []
    seeds = SEEDS if len(judged) <= PAIRS_FOR_ONE_SEED else 1
    for seed in range(seeds):
        progress("Cross-validating", seed, seeds)
        runs.append(_fit_and_test(values, judged, seed=seed))
    weights, learned = runs[0]
    tfidf = auc(judged, signals.tfidf.score(judged.movie, judged.candidate))
    lead, lead_ci = learned.lead_over(tfidf)
    fields = signals.tfidf.field_scores(judged.movie, judged.candidate)
    field_fit, reweighted = _fit_and_test(fields, judged, least_spread=LEAST_FIELD_SPREAD)
    supported = dict(zip(field_fit.signals, field_fit.whole.weights, strict=True))
    total = sum(supported.values()) or 1
    return weights, Training(
        source=source,
        pairs=len(judged),
        auc=learned.value,
        auc_ci=learned.interval,
        auc_by_seed=[run.value for _, run in runs if run.value is not None],
        tfidf_auc=tfidf.value,
        lead=lead,
        lead_ci=lead_ci,
        signals=weights.standardised(values),
        field_weights={f: supported[f] / total if f in supported else None for f in WEIGHTS},
        paper_weights=WEIGHTS,
        reweighted_auc=reweighted.value,
        notes=notes,
    )


def _fit_and_test(
    values: dict[str, Array], judged: Judged, **options: Any
) -> tuple[Weights, Estimate]:
    weights = Weights.train(values, judged.movie, judged.candidate, judged.similar, **options)
    return weights, auc(judged, weights.scores(values, judged.movie, unseen=True))
