from django.conf import settings
from django.db import models
from django.utils import timezone

from labelling.models.studies import Study
from models_catalog.models import Build


class Bench(models.Model):
    """What one person last evaluated and trained in the console, on a study or on files."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="+")
    evaluation = models.JSONField(null=True, blank=True)
    evaluated_at = models.DateTimeField(default=timezone.now)
    learned = models.ForeignKey(Build, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"bench of {self.owner} on {self.study or 'files'}"
