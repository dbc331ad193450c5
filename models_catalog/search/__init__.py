"""Title search as you type."""

from models_catalog.search.query import MAX_SEARCH_LENGTH, search_movies
from models_catalog.search.titles import Title, fold, parse_title

__all__ = ["MAX_SEARCH_LENGTH", "Title", "fold", "parse_title", "search_movies"]
