from models_catalog.models.builds import Build
from models_catalog.models.movies import Catalogue, Movie, MovieFacts, Source

__all__ = ["Build", "Catalogue", "Movie", "MovieFacts", "Source"]
