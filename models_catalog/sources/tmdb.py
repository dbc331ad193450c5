"""Asking TMDb about one movie: which entry is it, and what do its two lists hold?"""

import re
from collections.abc import Container

from django.conf import settings

from models_catalog.catalogue.facts import Facts
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.models.movies import imdb_name
from models_catalog.similarity.lists import TOP
from models_catalog.sources.client import Client, Failed, Json, require_key
from models_catalog.sources.tmdb_facts import is_adult, tmdb_facts

# TMDb allows roughly 40.
REQUESTS_PER_SECOND = 36
MOST_PAGES = 10
KEY_PAGE = "https://www.themoviedb.org/settings/api"
LISTS = {"tmdb": "similar", "tmdb-recommendations": "recommendations"}
PARTS = ",".join(["credits", "release_dates", *LISTS.values()])
# TMDb's own code for an id that can never exist, which it sends with HTTP 500.
INVALID_ID = 44


class Tmdb(Client):
    def __init__(self, catalogue_ids: Container[int]) -> None:
        super().__init__("TMDb", settings.TMDB_BASE_URL, REQUESTS_PER_SECOND)
        self._catalogue_ids = catalogue_ids
        token = require_key("TMDB_TOKEN", settings.TMDB_TOKEN, KEY_PAGE)
        # The short API key is refused in the header where the read access token goes.
        if re.fullmatch(r"[0-9a-fA-F]{32}", token):
            self.session.params = {"api_key": token}
        else:
            self.session.headers["Authorization"] = f"Bearer {token}"

    def fetch(self, movie: Movie) -> Facts:
        details = self._identify(movie)
        if details is None:
            return {}
        lists = {f"_{name}": self._read_list(details, name) for name in LISTS.values()}
        return {**tmdb_facts(details), "_tmdb_id": details["id"], **lists}

    def is_passing(self, status: int, body: Json) -> bool:
        return super().is_passing(status, body) and body.get("status_code") != INVALID_ID

    def _identify(self, movie: Movie) -> Json | None:
        """MovieLens's TMDb id may be dead or another film's, so the IMDb id decides."""
        linked = self._details(movie.tmdb_id) if movie.tmdb_id else None
        if movie.imdb_id is None:
            return linked
        imdb = imdb_name(movie.imdb_id)
        if linked and linked.get("imdb_id") == imdb:
            return linked
        found = self._ask(f"/find/{imdb}", "movie_results", external_source="imdb_id")
        if found and found["movie_results"]:
            return self._details(found["movie_results"][0]["id"])
        if linked and not linked.get("imdb_id") and _same_title(movie, linked):
            return linked
        return None

    def _details(self, tmdb_id: int) -> Json | None:
        return self._ask(f"/movie/{tmdb_id}", "id", append_to_response=PARTS)

    def _read_list(self, details: Json, name: str) -> list[int]:
        """TMDb ids in order, read on until enough of them are in the catalogue."""
        path, ids = f"/movie/{details['id']}/{name}", dict[int, None]()
        for number in range(1, MOST_PAGES + 1):
            appended = details.get(name) if number == 1 else None
            page = appended or self._ask(path, "results", page=number)
            if not page or not page["results"]:
                break
            ids.update((row["id"], None) for row in page["results"] if not is_adult(row))
            ids.pop(details["id"], None)
            inside = sum(tmdb_id in self._catalogue_ids for tmdb_id in ids)
            if inside >= TOP or number >= page.get("total_pages", 1):
                break
        return list(ids)

    def _ask(self, path: str, expected: str, **params: str | int) -> Json | None:
        """An answer that holds `expected`, or None if TMDb has no such thing."""
        status, body = self.get(path, **params)
        if status == 401:
            raise InputError(f"TMDb refused TMDB_TOKEN as wrong or suspended. See {KEY_PAGE}.")
        if status == 200 and expected in body:
            return body
        # A 404 without TMDb's body comes from a proxy, and says nothing about the movie.
        if (status == 404 and body) or body.get("status_code") == INVALID_ID:
            return None
        raise Failed(f"HTTP {status} without a readable answer")


def _same_title(movie: Movie, details: Json) -> bool:
    ours = {title.casefold() for title in (movie.title, *movie.aliases)}
    return any((details.get(name) or "").casefold() in ours for name in ("title", "original_title"))
