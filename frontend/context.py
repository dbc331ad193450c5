from functools import lru_cache
from uuid import UUID

from django.http import HttpRequest

from models_catalog.models import Build, Catalogue, Movie


def catalogue(request: HttpRequest) -> dict[str, object]:
    """Let every page say whose data it shows."""
    catalogue = Catalogue.objects.first()
    shows_tmdb = catalogue and (
        _has_tmdb_facts(catalogue.revision)
        or Build.objects.usable().filter(from_tmdb=True).exists()
    )
    return {"catalogue": catalogue, "shows_tmdb": shows_tmdb}


@lru_cache(maxsize=1)
def _has_tmdb_facts(revision: UUID) -> bool:
    return Movie.objects.filter(from_tmdb=True).exists()
