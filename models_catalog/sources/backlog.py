"""Which movies a source has still to be asked about."""

from datetime import datetime
from pathlib import Path

from django.db.models import Q, QuerySet
from django.utils import timezone

from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie, MovieFacts, Source
from models_catalog.storage import data_path


class Backlog:
    """A refresh leaves a file with its starting time, so that it outlives the process.

    Whatever was fetched before that time is due again.
    """

    def __init__(self, source: Source) -> None:
        catalogue = Catalogue.require()
        if catalogue.is_sample:
            raise InputError(
                f"The bundled sample has no IMDb or TMDb ids to ask {source.label} about.",
                on_page="Real movies need a server with a new data folder.",
                in_shell="Set SIMLAB_DATA_DIR to a new folder and run "
                "`import_movielens ml-latest-small`.",
            )
        has_id = Q(imdb_id__isnull=False)
        if source == Source.TMDB:
            has_id |= Q(tmdb_id__isnull=False)
        self.source, self._movies = source, Movie.objects.filter(has_id)
        if not self._movies.exists():
            raise InputError(
                f"{catalogue.release} has no ids to ask {source.label} about. Import a release"
                " that has links.csv: ml-latest-small, ml-20m, ml-25m or ml-32m."
            )

    def due(self) -> QuerySet[Movie]:
        """Most rated first."""
        fresh = MovieFacts.objects.filter(source=self.source)
        for file in (self._marker("started"), self._marker("finished")):
            if file.exists():
                fresh = fresh.filter(fetched_at__gte=datetime.fromisoformat(file.read_text()))
        movies = self._movies.exclude(id__in=fresh.values("movie_id"))
        return movies.order_by("-rating_count", "id").only("title", "aliases", "imdb_id", "tmdb_id")

    def start_refresh(self) -> None:
        """Make every movie due, unless an interrupted refresh is there to be continued."""
        if not self._marker("started").exists():
            self._marker("new").write_text(timezone.now().isoformat())
            self._marker("new").replace(self._marker("started"))

    def finish_refresh(self) -> None:
        """Note that every movie was tried. Those that failed stay due."""
        if self._marker("started").exists():
            self._marker("started").replace(self._marker("finished"))

    def _marker(self, state: str) -> Path:
        return data_path(f"{self.source}-refresh.{state}")
