"""The catalogue that training may see."""

from typing import Any

from models_catalog.catalogue.facts import MOST_TRUSTED_FIRST, UNKNOWN
from models_catalog.models import MovieFacts, Source
from models_catalog.similarity.interface import Corpus


def tmdb_fact_count() -> int:
    """How many movies TMDb's service has told us about."""
    return MovieFacts.objects.filter(source=Source.TMDB).exclude(values={}).count()


def without_tmdb(corpus: Corpus) -> Corpus:
    """The corpus as if nothing had been fetched from TMDb, whose terms forbid training on it."""

    def movies() -> list[dict[str, Any]]:
        fetched = MovieFacts.objects.filter(source=Source.TMDB).values_list("movie_id", flat=True)
        facts = {id: dict(UNKNOWN) for id in fetched}
        for source in reversed(MOST_TRUSTED_FIRST):
            if facts and source != Source.TMDB:
                said = MovieFacts.objects.filter(source=source).values_list("movie_id", "values")
                for id, values in said.iterator():
                    facts.get(id, {}).update(values)
        return [{**movie, **facts.get(movie["id"], {})} for movie in corpus.movies]

    return Corpus(movies, lambda: corpus.ratings)
