from django.db import models
from django.db.models import Q

from labelling.models.studies import Study


class BatchState(models.TextChoices):
    STAGING = "staging"
    LANDED = "landed"
    ABANDONED = "abandoned"


class Batch(models.Model):
    """One import. Its rows are written bit by bit, and all show at once when it lands."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    state = models.CharField(max_length=9, choices=BatchState, default=BatchState.STAGING)
    # Whether the importer declared its pairs a uniform sample of the study's pooled lists.
    uniform = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "batches"
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=Q(state="staging"), name="one_import_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"import {self.pk}"


def landed() -> Q:
    """For rows that have a `batch`: those that no unfinished import brought."""
    return Q(batch=None) | Q(batch__state=BatchState.LANDED)
