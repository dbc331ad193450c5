"""The use cases: fill the catalogue from TMDb or OMDb."""

from dataclasses import dataclass, field

from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Source
from models_catalog.progress import Progress, silent
from models_catalog.sources.backlog import Backlog
from models_catalog.sources.fetching import Run, Tally
from models_catalog.sources.omdb import Omdb
from models_catalog.sources.tmdb import Tmdb
from models_catalog.sources.tmdb_lists import freeze_lists, movies_by_tmdb_id
from models_catalog.wording import counted


@dataclass
class Summary:
    service: str
    tally: Tally
    # Movies that another run would ask about, the failed ones included.
    remaining: int
    builds: list[Build] = field(default_factory=list)

    def __str__(self) -> str:
        tally = self.tally
        lines = [f"Fetched {counted(tally.fetched, 'movie')} from {self.service}."]
        if not tally.tried and not self.remaining:
            lines = [f"{self.service} has already been asked about every movie."]
        if tally.unknown:
            lines.append(f"{self.service} does not know {counted(tally.unknown, 'movie')}.")
        lines += [f"{counted(n, 'movie')} failed: {why}." for why, n in tally.failures.items()]
        lines += [build.announcement for build in self.builds]
        if tally.paused:
            lines.append(tally.paused)
        if self.remaining:
            left, when = counted(self.remaining, "movie"), " later" if tally.paused else ""
            lines.append(f"{left} to go: run this again{when} to continue.")
        return "\n".join(lines)


def enrich_tmdb(
    progress: Progress = silent, limit: int | None = None, refresh: bool = False
) -> Summary:
    """Fetch facts and both lists for up to `limit` more movies, and freeze the lists as builds."""
    Catalogue.refuse_own("TMDb")
    backlog = Backlog(Source.TMDB)
    summary = _enrich(backlog, Tmdb(movies_by_tmdb_id()), progress, limit, refresh)
    progress("Freezing TMDb's lists")
    summary.builds = freeze_lists()
    return summary


def enrich_omdb(
    progress: Progress = silent, limit: int | None = None, refresh: bool = False
) -> Summary:
    """Fetch facts for up to `limit` more movies, or until the day's quota is spent."""
    Catalogue.refuse_own("OMDb")
    return _enrich(Backlog(Source.OMDB), Omdb(), progress, limit, refresh)


def _enrich(
    backlog: Backlog, client: Tmdb | Omdb, progress: Progress, limit: int | None, refresh: bool
) -> Summary:
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1 movie, not {limit}.")
    if refresh:
        backlog.start_refresh()
    due = list(backlog.due())
    tally = Run(backlog.source, client).fetch(due[:limit], progress)
    if tally.tried == len(due):
        backlog.finish_refresh()
    return Summary(client.service, tally, len(due) - tally.fetched - tally.unknown)
