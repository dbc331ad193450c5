"""Reading TMDb's details of a movie."""

from models_catalog.catalogue.facts import Facts
from models_catalog.sources.client import Json
from models_catalog.sources.values import distinct, tidy

POSTERS = "https://image.tmdb.org/t/p/w500"
TOP_BILLED = 5
THEATRICAL = 3
DIRECTING = {"Director", "Co-Director"}
# The authors of a novel or play behind a movie are not among its writers.
WRITING = {
    "Screenplay", "Writer", "Co-Writer", "Story", "Screenstory", "Original Story", "Teleplay",
    "Adaptation",
}  # fmt: skip


def is_adult(row: Json) -> bool:
    return bool(row.get("adult") or row.get("softcore"))


def tmdb_facts(details: Json) -> Facts:
    credits = details.get("credits") or {}
    cast = sorted(credits.get("cast") or [], key=lambda person: person.get("order") or 0)
    crew = credits.get("crew") or []
    poster = None if is_adult(details) else details.get("poster_path")
    return {
        "plot": tidy(details.get("overview")),
        "cast": _names(cast)[:TOP_BILLED],
        "directors": _names([person for person in crew if person.get("job") in DIRECTING]),
        "writers": _names([person for person in crew if person.get("job") in WRITING]),
        "countries": _names(details.get("production_countries") or []),
        "mpaa": _us_certification(details),
        # TMDb writes an unknown number as 0.
        "runtime": int(details.get("runtime") or 0) or None,
        "revenue": int(details.get("revenue") or 0) or None,
        "poster_url": POSTERS + poster if poster else "",
    }


def _names(rows: list[Json]) -> list[str]:
    return distinct(row.get("name", "") for row in rows)


def _us_certification(details: Json) -> str:
    countries = (details.get("release_dates") or {}).get("results") or []
    releases = [
        release
        for country in countries
        if country.get("iso_3166_1") == "US"
        for release in country.get("release_dates") or []
    ]
    releases.sort(key=lambda release: release.get("type") != THEATRICAL)
    return next(filter(None, (tidy(release.get("certification")) for release in releases)), "")
