"""The watchlist as a file for a spreadsheet."""

import re

from labelling.models import Participant, WatchlistEntry
from labelling.spreadsheet import CONVERTED, spreadsheet_csv
from models_catalog.models.movies import imdb_name

HEADER = ["Title", "Year", "Directors", "Genres", "IMDb", "Added"]


def watchlist_csv(participant: Participant) -> bytes:
    return spreadsheet_csv([HEADER, *map(_row, participant.watchlist.select_related("movie"))])


def _row(entry: WatchlistEntry) -> list[object]:
    movie = entry.movie
    texts = movie.title, ", ".join(movie.directors), ", ".join(movie.genres)
    title, *names = (re.sub(CONVERTED, r"'\1", text) for text in texts)
    link = movie.imdb_id and f"https://www.imdb.com/title/{imdb_name(movie.imdb_id)}/"
    return [title, movie.year, *names, link, entry.added_at.date()]
