"""What a study concluded, and what happened afterwards."""

from django.db import models
from django.utils import timezone

from labelling.models.studies import Study


class Conclusion(models.Model):
    """Written once. It holds totals alone, so nobody's answers outlive their withdrawal in it."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True)
    figures = models.JSONField()

    def __str__(self) -> str:
        return f"conclusion of {self.study}"


class Change(models.TextChoices):
    EXCLUDED = "excluded"
    ADMITTED = "admitted"
    WITHDREW = "withdrew"


class Amendment(models.Model):
    """A change, after the conclusion, in whose answers count."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="amendments")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=8, choices=Change)
    participants = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.participants} {self.kind}"
