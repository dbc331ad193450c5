"""The models that can be computed, by name. Listing them imports none."""

import re
from pkgutil import resolve_name

from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Interactions
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.plugins import load_plugin, plugins

EMBEDDING, LEARNED = "embedding", "learned"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
COMPUTED_MODELS = {
    "cf-cosine": "models_catalog.similarity.collaborative:Cosine",
    "cf-pearson": "models_catalog.similarity.collaborative:Pearson",
    "cf-pearson-shrunk": "models_catalog.similarity.collaborative:ShrunkPearson",
    "tfidf": "models_catalog.similarity.tfidf:TfIdf",
    EMBEDDING: "models_catalog.similarity.embedding:Embedding",
}


def is_learned(name: str) -> bool:
    return name.partition("-")[0] == LEARNED


def computed_models() -> list[str]:
    """The models that need only the catalogue: ours, then those that plug-ins can name."""
    theirs = [name for name in plugins() if NAME.fullmatch(name) and not is_learned(name)]
    return list(dict.fromkeys([*COMPUTED_MODELS, *sorted(theirs)]))


def why_unsupported(name: str, catalogue: Catalogue) -> str:
    """What the catalogue lacks for this model, as the end of a sentence. Empty if nothing."""
    if name not in COMPUTED_MODELS or not name.startswith("cf-"):
        return ""
    if not catalogue.interactions:
        return f"it compares who chose which {catalogue.plural}, and there are no interactions."
    if "pearson" in name and catalogue.interactions == Interactions.CLICKS:
        return "it correlates ratings or counts, and the interactions are bare clicks."
    return ""


def model_class(name: str) -> type[SimilarityModel]:
    if name in COMPUTED_MODELS:
        return resolve_name(COMPUTED_MODELS[name])
    if name not in (known := computed_models()):
        raise InputError(
            f"There is no way to compute {name!r}. Choose from {', '.join(known)}.",
            in_shell=f"Or bring its lists with `import_model {name} FILE`.",
        )
    return load_plugin(plugins()[name])
