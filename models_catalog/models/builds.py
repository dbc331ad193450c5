from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.db.models import Max, Q
from django.utils import timezone

from models_catalog.wording import counted


class BuildQuerySet(models.QuerySet["Build"]):
    def usable(self) -> "BuildQuerySet":
        return self.filter(purged_at=None)

    def visible_to(self, user: User | AnonymousUser | None) -> "BuildQuerySet":
        """All for an admin, and for the operator at the command line, who is None."""
        if user is None or user.is_superuser:
            return self
        return self.filter(Q(private=False) | Q(owner_id__in=[user.pk]))

    def newest(self, name: str) -> "Build | None":
        return self.usable().filter(name=name).order_by("-id").first()

    def newest_of_each_name(self) -> "BuildQuerySet":
        newest = self.usable().values("name").annotate(newest=Max("id")).values("newest")
        return self.filter(id__in=newest).order_by("name")


class Build(models.Model):
    """One model's lists as they stood on one date. They never change, but may be purged."""

    name = models.SlugField(max_length=50)
    file = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict)
    inputs = models.JSONField(default=dict)
    # How many movies have a list.
    coverage = models.IntegerField()
    # TMDb's lists may not be exported or trained on, and must be purgeable.
    from_tmdb = models.BooleanField(default=False)
    # Who uploaded or trained it in the console.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Only for its owner and admins, as a trained model tells of the labels behind it.
    private = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    purged_at = models.DateTimeField(null=True, blank=True)

    objects = BuildQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.name} of {self.created_at:%Y-%m-%d %H:%M}"

    @property
    def announcement(self) -> str:
        lists = counted(self.coverage, "item" if self.inputs.get("own") else "movie")
        return f"Built {self.name}, with lists for {lists}. {self.basis}".strip()

    @property
    def knows_only_titles(self) -> bool:
        return [f["name"] for f in self.inputs.get("fields", []) if f["count"]] == ["title"]

    @property
    def basis(self) -> str:
        """Which fields it really had. Empty for a build that did not record them."""
        fields, total = self.inputs.get("fields", []), self.inputs.get("movies")
        had = [_field_text(field, total) for field in fields if field["count"]]
        lacked = [field["name"] for field in fields if not field["count"]]
        text = f"Made from {_joined(had, 'and')}." if had else ""
        if had and lacked:
            is_papers = self.name == "tfidf" and not self.inputs["own"]
            verdict = ", so it is not the paper's model" if is_papers else ""
            text += f" It had no {_joined(lacked, 'or')}{verdict}."
        return text


def _field_text(field: dict[str, Any], total: int) -> str:
    notes = [f"weight {field['weight']:.0%}"] if field["weight"] else []
    if field["count"] < total:
        notes.append(f"known for {field['count']:,} of {total:,}")
    return f"{field['name']} ({', '.join(notes)})" if notes else field["name"]


def _joined(words: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
