"""Building the computed models from the catalogue."""

from collections.abc import Sequence
from typing import Any

from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError, keeping
from models_catalog.models import Build, Catalogue, Movie
from models_catalog.progress import Progress, silent
from models_catalog.similarity.builds import (
    PAPER_MODELS,
    TMDB_MODELS,
    catalogue_inputs,
    current_encoder,
    how_to_get,
    save_build,
)
from models_catalog.similarity.embedding import Embedding
from models_catalog.similarity.interface import Corpus, SimilarityModel
from models_catalog.similarity.plugins import check_lists
from models_catalog.similarity.registry import COMPUTED_MODELS, model_class, why_unsupported
from models_catalog.similarity.tfidf import TfIdf
from models_catalog.taste.store import prepare_taste

BY_DEFAULT = [name for name in PAPER_MODELS if name not in TMDB_MODELS]


def load_corpus() -> Corpus:
    return Corpus(movies=lambda: list(Movie.objects.order_by("id").values()), ratings=load_ratings)


def build_models(
    names: Sequence[str] = (), progress: Progress = silent, *, encoder: str = ""
) -> list[Build]:
    """Build the named models, by default those of the paper's that the data supports."""
    for name in set(names) & set(TMDB_MODELS):
        Catalogue.refuse_own(name)
        raise InputError(
            f"{name} is TMDb's own list and cannot be computed.", in_shell=how_to_get(name)
        )
    classes = {name: model_class(name) for name in names or BY_DEFAULT}
    catalogue = Catalogue.require()
    for name in list(classes):
        if reason := why_unsupported(name, catalogue):
            if names:
                raise InputError(f"{name} cannot be built: {reason}")
            del classes[name]
    inputs, corpus, builds = catalogue_inputs(), load_corpus(), []
    built: list[str] = []
    with keeping(built):
        for name, kind in classes.items():
            progress(f"Preparing {name}")
            model = (
                Embedding(corpus, encoder or current_encoder())
                if kind is Embedding
                else kind(corpus)
            )
            lists = model.lists(progress)
            if name not in COMPUTED_MODELS:
                check_lists(name, lists, corpus.movie_ids)
            had = inputs | {"fields": _fields(model, catalogue), "own": catalogue.is_own}
            builds.append(save_build(name, lists, parameters=dict(model.parameters), inputs=had))
            built.append(builds[-1].announcement)
        if not catalogue.is_own:
            prepare_taste(progress)
    return builds


def absent_models() -> list[str]:
    """A sentence for each default model that the data does not support."""
    catalogue = Catalogue.require()
    reasons = {name: why_unsupported(name, catalogue) for name in BY_DEFAULT}
    return [f"{name} is absent: {reason}" for name, reason in reasons.items() if reason]


def _fields(model: SimilarityModel, catalogue: Catalogue) -> list[dict[str, Any]]:
    """What the model reads, as its owner knows it, with how many movies have it."""
    labels = {"ratings": catalogue.interactions}
    if catalogue.is_own:
        for field, role in (("genres", "categories"), ("plot", "text")):
            labels[field] = " + ".join(catalogue.columns.get(role, ())) or role
    weights = model.parameters.get("weights", {}) if isinstance(model, TfIdf) else {}
    return [
        {
            "name": labels.get(field, field),
            "count": model.corpus.count_with(field),
            "weight": weights.get(field),
        }
        for field in model.fields
    ]
