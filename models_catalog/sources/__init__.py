"""Facts and lists from TMDb and OMDb."""

from models_catalog.sources.enrich import Summary, enrich_omdb, enrich_tmdb
from models_catalog.sources.tmdb_lists import tmdb_age

__all__ = ["Summary", "enrich_omdb", "enrich_tmdb", "tmdb_age"]
