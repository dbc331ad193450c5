"""Building the computed models from the catalogue."""

from collections.abc import Sequence

from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError, keeping
from models_catalog.models import Build, Movie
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
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.plugins import check_lists
from models_catalog.similarity.registry import COMPUTED_MODELS, model_class
from models_catalog.taste.store import prepare_taste


def load_corpus() -> Corpus:
    return Corpus(movies=lambda: list(Movie.objects.order_by("id").values()), ratings=load_ratings)


def build_models(
    names: Sequence[str] = (), progress: Progress = silent, *, encoder: str = ""
) -> list[Build]:
    """Build the named models, by default those of the paper's that can be computed."""
    names = names or [name for name in PAPER_MODELS if name not in TMDB_MODELS]
    for name in set(names) & set(TMDB_MODELS):
        raise InputError(
            f"{name} is TMDb's own list and cannot be computed.", in_shell=how_to_get(name)
        )
    classes = {name: model_class(name) for name in names}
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
            builds.append(save_build(name, lists, parameters=dict(model.parameters), inputs=inputs))
            built.append(builds[-1].announcement)
        prepare_taste(progress)
    return builds
