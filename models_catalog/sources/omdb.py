"""Asking OMDb about one movie."""

import re

from django.conf import settings

from models_catalog.catalogue.facts import Facts
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.models.movies import imdb_name
from models_catalog.sources.client import Client, Failed, Json, Paused, require_key
from models_catalog.sources.values import distinct, tidy

REQUESTS_PER_SECOND = 20
KEY_PAGE = "https://www.omdbapi.com/apikey.aspx"
NOT_FOUND = ("Movie not found!", "Incorrect IMDb ID.", "Error getting data.")
# As TMDb spells them, so that a country has one name whatever the source.
COUNTRIES = {
    "USA": "United States of America",
    "United States": "United States of America",
    "UK": "United Kingdom",
}


class Omdb(Client):
    def __init__(self) -> None:
        super().__init__("OMDb", settings.OMDB_BASE_URL, REQUESTS_PER_SECOND)
        self.session.params = {"apikey": require_key("OMDB_KEY", settings.OMDB_KEY, KEY_PAGE)}

    def fetch(self, movie: Movie) -> Facts:
        assert movie.imdb_id is not None
        status, body = self.get("/", i=imdb_name(movie.imdb_id), plot="short")
        error = str(body.get("Error"))
        # Only the text tells a spent quota from a bad key.
        if "limit reached" in error.lower():
            raise Paused("OMDb's quota for today is spent.")
        if status == 401:
            raise InputError(f"OMDb refused OMDB_KEY. Check it, or get one at {KEY_PAGE}.")
        if error in NOT_FOUND:
            return {}
        if body.get("Response") != "True":
            raise Failed(f"HTTP {status} without a readable movie")
        return omdb_facts(body)


def omdb_facts(body: Json) -> Facts:
    """BoxOffice is left out: it counts one country, where revenue counts the world."""

    def text(name: str) -> str:
        return "" if body.get(name) == "N/A" else tidy(body.get(name))

    return {
        "plot": text("Plot"),
        "cast": _names(text("Actors")),
        "directors": _names(text("Director")),
        "writers": _names(text("Writer")),
        "countries": distinct(COUNTRIES.get(name, name) for name in _names(text("Country"))),
        "mpaa": text("Rated"),
        "runtime": _minutes(text("Runtime")),
        "metascore": int(text("Metascore")) if text("Metascore").isdecimal() else None,
        "poster_url": text("Poster") if text("Poster").startswith("https://") else "",
        **_oscars(text("Awards")),
    }


def _names(text: str) -> list[str]:
    # Roles go first, innermost first, as they hold commas and further parentheses.
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:
        text = shorter
    return distinct(re.sub(r", (?=[JS]r\.)", " ", text).split(","))


def _minutes(text: str) -> int | None:
    parts = re.findall(r"(\d+) ?(h|min)", text.replace(",", ""))
    return sum(int(number) * (60 if unit == "h" else 1) for number, unit in parts) or None


def _oscars(awards: str) -> dict[str, int]:
    if not awards:
        return {}
    if won := re.search(r"Won (\d+) Oscar", awards):
        # Of a winner, OMDb does not say how many nominations it had.
        return {"oscar_wins": int(won[1])}
    nominated = re.search(r"Nominated for (\d+) Oscar", awards)
    return {"oscar_wins": 0, "oscar_nominations": int(nominated[1]) if nominated else 0}
