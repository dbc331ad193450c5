from models_catalog.models.builds import Build
from models_catalog.models.jobs import Job, JobState
from models_catalog.models.movies import Catalogue, Movie, MovieFacts, Source

__all__ = ["Build", "Catalogue", "Job", "JobState", "Movie", "MovieFacts", "Source"]
