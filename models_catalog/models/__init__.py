from models_catalog.models.builds import Build
from models_catalog.models.jobs import Job, JobState
from models_catalog.models.movies import Catalogue, Interactions, Movie, MovieFacts, Source

__all__ = ["Build", "Catalogue", "Interactions", "Job", "JobState", "Movie", "MovieFacts", "Source"]
