from models_catalog.models.builds import Build
from models_catalog.models.jobs import Job, JobState
from models_catalog.models.movies import (
    Catalogue,
    Interactions,
    Movie,
    MovieFacts,
    Source,
    catalogue_noun,
    is_own_catalogue,
    movies_named,
    require_movies,
)

__all__ = [
    "Build",
    "Catalogue",
    "Interactions",
    "Job",
    "JobState",
    "Movie",
    "MovieFacts",
    "Source",
    "catalogue_noun",
    "is_own_catalogue",
    "movies_named",
    "require_movies",
]
