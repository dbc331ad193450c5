from django.db import models
from django.utils import timezone

from models_catalog.catalogue.summary import counted


class BuildQuerySet(models.QuerySet["Build"]):
    def usable(self) -> "BuildQuerySet":
        return self.filter(purged_at=None)

    def newest(self, name: str) -> "Build | None":
        return self.usable().filter(name=name).order_by("-id").first()


class Build(models.Model):
    """One model's lists as they stood on one date. Never changed, except by a purge."""

    name = models.SlugField(max_length=50)
    file = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict)
    inputs = models.JSONField(default=dict)
    # How many movies have a list.
    coverage = models.IntegerField()
    # TMDb's lists may not be exported or trained on, and must be purgeable.
    from_tmdb = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    purged_at = models.DateTimeField(null=True, blank=True)

    objects = BuildQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.name} of {self.created_at:%Y-%m-%d %H:%M}"

    @property
    def announcement(self) -> str:
        return f"Built {self.name}, with lists for {counted(self.coverage, 'movie')}."
