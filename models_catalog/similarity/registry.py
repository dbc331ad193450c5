"""The models that can be computed, by name. Listing them imports none."""

from pkgutil import resolve_name

from models_catalog.errors import InputError
from models_catalog.similarity.interface import SimilarityModel

COMPUTED_MODELS = {
    "cf-cosine": "models_catalog.similarity.collaborative:Cosine",
    "cf-pearson": "models_catalog.similarity.collaborative:Pearson",
    "cf-pearson-shrunk": "models_catalog.similarity.collaborative:ShrunkPearson",
    "tfidf": "models_catalog.similarity.tfidf:TfIdf",
}


def model_class(name: str) -> type[SimilarityModel]:
    if name not in COMPUTED_MODELS:
        raise InputError(
            f"There is no way to compute {name!r}. Choose from {', '.join(COMPUTED_MODELS)}, "
            f"or bring its lists with `import_model {name} FILE`."
        )
    return resolve_name(COMPUTED_MODELS[name])
