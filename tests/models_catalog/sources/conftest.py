import pytest
from django.db.models import F

from models_catalog.models import Movie
from tests.factories import make_movies
from tests.services.movie_apis import omdb, tmdb  # noqa: F401


@pytest.fixture
def movies(db, tmdb, omdb, monkeypatch):  # noqa: F811
    """Movies 1 to 25, known to IMDb by the same number and to TMDb by 100 more."""
    monkeypatch.setattr("models_catalog.sources.client.FIRST_BACKOFF", 0.002)
    for service in ("tmdb", "omdb"):
        monkeypatch.setattr(f"models_catalog.sources.{service}.REQUESTS_PER_SECOND", 500)
    for movie in make_movies(25):
        tmdb.add(100 + movie.id, movie.id, similar=[101, 102, 103], recommendations=[104])
        omdb.add(movie.id)
    Movie.objects.update(imdb_id=F("id"), tmdb_id=F("id") + 100)
