"""The watchlist as a file for a spreadsheet."""

import csv
import io
import re

from labelling.models import Participant
from labelling.spreadsheet import CONVERTED, FORMULA


def watchlist_csv(participant: Participant) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Title", "Year", "Directors", "Genres", "IMDb", "Added"])
    for entry in participant.watchlist.select_related("movie"):
        movie = entry.movie
        names = map(_kept_as_text, (", ".join(movie.directors), ", ".join(movie.genres)))
        link = movie.imdb_id and f"https://www.imdb.com/title/tt{movie.imdb_id:07d}/"
        added = entry.added_at.date()
        writer.writerow([_kept_as_text(movie.title), movie.year, *names, link, added])
    # Excel needs the byte order mark to read accents.
    return text.getvalue().encode("utf-8-sig")


def _kept_as_text(cell: str) -> str:
    return re.sub(CONVERTED, r"'\1", re.sub(FORMULA, r"\1'\2", cell))
