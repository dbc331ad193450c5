"""What a participant tells "Movies for you". None of it enters a study's results or exports."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from labelling.models.participants import Participant
from models_catalog.models import Movie

MAX_STARS = 5


class MovieRating(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="ratings", db_index=False
    )
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="+", db_index=False)
    stars = models.PositiveSmallIntegerField()
    rated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-rated_at", "-id"]
        constraints = [
            models.UniqueConstraint(fields=["participant", "movie"], name="one_rating_per_movie"),
            models.CheckConstraint(condition=Q(stars__range=(1, MAX_STARS)), name="known_stars"),
        ]

    def __str__(self) -> str:
        return f"{self.stars} stars for movie {self.movie_id}"


class WatchlistEntry(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="watchlist", db_index=False
    )
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="+", db_index=False)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-added_at", "-id"]
        verbose_name_plural = "watchlist entries"
        constraints = [models.UniqueConstraint(fields=["participant", "movie"], name="listed_once")]

    def __str__(self) -> str:
        return f"movie {self.movie_id} on a watchlist"


class MarkRevision(models.Model):
    """The newest change to a rating or a bookmark. It outlasts one that was taken back."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="mark_revisions", db_index=False
    )
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="+", db_index=False)
    mark = models.CharField(max_length=5)
    revision = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "movie", "mark"], name="one_revision_per_mark"
            )
        ]

    def __str__(self) -> str:
        return f"revision {self.revision} of movie {self.movie_id}'s {self.mark}"
