from functools import lru_cache
from uuid import UUID

from django.http import HttpRequest

from models_catalog.models import Build, Catalogue, Movie, MovieFacts, Source
from models_catalog.wording import Noun


def catalogue(request: HttpRequest) -> dict[str, object]:
    """Let every page say whose data it shows, and what its items are called."""
    catalogue = Catalogue.objects.first()
    shows_tmdb = catalogue and (
        _has_tmdb_facts(catalogue.revision)
        or Build.objects.usable().filter(from_tmdb=True).exists()
    )
    shows_omdb = catalogue and _has_omdb_facts(catalogue.revision)
    noun = Noun(catalogue.noun, catalogue.plural) if catalogue else Noun()
    return {
        "catalogue": catalogue,
        "noun": noun,
        "shows_tmdb": shows_tmdb,
        "shows_omdb": shows_omdb,
    }


@lru_cache(maxsize=1)
def _has_tmdb_facts(revision: UUID) -> bool:
    return Movie.objects.filter(from_tmdb=True).exists()


@lru_cache(maxsize=1)
def _has_omdb_facts(revision: UUID) -> bool:
    return MovieFacts.objects.filter(source=Source.OMDB).exclude(values={}).exists()
