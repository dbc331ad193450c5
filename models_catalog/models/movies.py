"""The catalogue: movies, and what each source says of them."""

from collections.abc import Collection
from functools import lru_cache
from uuid import UUID, uuid4

from django.db import models
from django.utils import timezone

from models_catalog.errors import InputError
from models_catalog.wording import Noun


class Interactions(models.TextChoices):
    RATINGS = "ratings"
    COUNTS = "counts"
    CLICKS = "clicks"


class Catalogue(models.Model):
    """The one row that says which release this data folder holds."""

    SAMPLE = "sample"

    id = models.SmallIntegerField(primary_key=True, default=1)
    release = models.CharField(max_length=200)
    ratings_folder = models.CharField(max_length=200)
    search_folder = models.CharField(max_length=200)
    rating_count = models.BigIntegerField()
    user_count = models.IntegerField()
    imported_at = models.DateTimeField(default=timezone.now)
    # Replaced whenever any movie changes, so that processes can cache by it.
    revision = models.UUIDField(default=uuid4)
    # An owner's own items, under their own ids, as opposed to MovieLens's movies.
    is_own = models.BooleanField(default=False)
    noun = models.CharField(max_length=40, default="movie")
    plural = models.CharField(max_length=40, default="movies")
    # Whom the pages and the data card credit for an owner's items, and on what terms.
    creator = models.CharField(max_length=200, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    # What the values in `ratings_folder` are. Empty if there are none.
    interactions = models.CharField(
        max_length=7, choices=Interactions, default="ratings", blank=True
    )
    # The owner's headings, by what was read from them.
    columns = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_catalogue")]

    def __str__(self) -> str:
        return self.release

    @classmethod
    def require(cls) -> "Catalogue":
        catalogue = cls.objects.first()
        if catalogue is None:
            raise InputError(
                "There are no movies yet.",
                on_page="An admin can import MovieLens under Catalogue in the console.",
                in_shell="Run `import_movielens` first.",
            )
        return catalogue

    @classmethod
    def refuse_own(cls, what: str) -> None:
        """For what only makes sense with MovieLens's movies."""
        if own := cls.objects.filter(is_own=True).first():
            raise InputError(
                f"{what} is only for MovieLens's movies, and this data folder holds your own "
                f"{own.plural}. For movies, set SIMLAB_DATA_DIR to a new folder."
            )

    @property
    def is_sample(self) -> bool:
        return self.release == self.SAMPLE

    @property
    def has_popularity(self) -> bool:
        return not self.is_own or _any_popular(self.revision)

    @property
    def foremost(self) -> str:
        """What to call the items that a limit keeps."""
        return "best-known" if self.has_popularity else "first"


@lru_cache(maxsize=1)
def _any_popular(revision: UUID) -> bool:
    return Movie.objects.filter(rating_count__gt=0).exists()


def catalogue_noun() -> Noun:
    return Noun(*Catalogue.objects.values_list("noun", "plural").first() or ())


def is_own_catalogue() -> bool:
    return Catalogue.objects.filter(is_own=True).exists()


class Source(models.TextChoices):
    FILE = "file"
    TMDB = "tmdb", "TMDb"
    OMDB = "omdb", "OMDb"


def imdb_name(imdb_id: int) -> str:
    return f"tt{imdb_id:07d}"


class Movie(models.Model):
    """A movie under its MovieLens id. The fields from `plot` on are merged from `MovieFacts`."""

    id = models.IntegerField(primary_key=True)
    # The id as its owner wrote it. Empty for a MovieLens movie, whose `id` is that.
    key = models.CharField(max_length=200, blank=True)
    title = models.TextField()
    year = models.SmallIntegerField(null=True, blank=True)
    aliases = models.JSONField(default=list, blank=True)
    genres = models.JSONField(default=list, blank=True)
    imdb_id = models.IntegerField(null=True, blank=True)
    tmdb_id = models.IntegerField(null=True, blank=True)
    rating_count = models.IntegerField(default=0)
    mean_rating = models.FloatField(null=True, blank=True)

    # The owner's columns that a card shows, as [heading, text] pairs.
    shown = models.JSONField(default=list, blank=True)
    # Gone from its owner's latest table. It stays for the studies that have it.
    retired = models.BooleanField(default=False)

    plot = models.TextField(blank=True)
    cast = models.JSONField(default=list, blank=True)
    directors = models.JSONField(default=list, blank=True)
    writers = models.JSONField(default=list, blank=True)
    countries = models.JSONField(default=list, blank=True)
    mpaa = models.TextField(blank=True)
    runtime = models.IntegerField(null=True, blank=True)
    metascore = models.SmallIntegerField(null=True, blank=True)
    revenue = models.BigIntegerField(null=True, blank=True)
    poster_url = models.TextField(blank=True)
    oscar_nominations = models.SmallIntegerField(null=True, blank=True)
    oscar_wins = models.SmallIntegerField(null=True, blank=True)
    # Whether any value above came from TMDb, whose terms ask for a notice beside its data.
    from_tmdb = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="one_key")
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def public_id(self) -> int | str:
        """The id that users write and read."""
        return self.key or self.id


def movies_named(public_ids: Collection[int | str]) -> dict[int | str, Movie]:
    """By each of those ids that the catalogue has."""
    field, texts = "key" if is_own_catalogue() else "id", {str(id) for id in public_ids}
    possible = [text for text in texts if field == "key" or (text.isdecimal() and len(text) < 11)]
    found = {str(m.public_id): m for m in Movie.objects.filter(**{f"{field}__in": possible})}
    return {id: found[str(id)] for id in public_ids if str(id) in found}


def require_movies(public_ids: Collection[int | str]) -> list[Movie]:
    found = movies_named(public_ids)
    if unknown := dict.fromkeys(str(id) for id in public_ids if id not in found):
        kind = "id" if is_own_catalogue() else "MovieLens id"
        raise InputError(f"There is no {catalogue_noun()} with the {kind} {' or '.join(unknown)}.")
    return list(found.values())


class MovieFacts(models.Model):
    """One source's values for one movie, kept apart so that a source can be refreshed or purged."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="facts", db_index=False)
    source = models.CharField(max_length=8, choices=Source)
    # Keyed by Movie's field names; empty when the source does not know the movie.
    values = models.JSONField(default=dict)
    fetched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["movie", "source"], name="one_per_source")]

    def __str__(self) -> str:
        return f"{self.source} on movie {self.movie_id}"
