"""What someone judged, whether on a dealt card or elsewhere."""

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from labelling.models.batches import Batch, landed
from labelling.models.tasks import Answer, Pair


class LabelQuerySet(models.QuerySet["Label"]):
    def given(self) -> "LabelQuerySet":
        """Answers on pairs: no attention card, nothing undone, no import that has not landed."""
        return self.filter(landed(), instructed_answer="").exclude(answer="")


class Label(Pair):
    """It keeps its own copy of how its pair came, so that scoring needs no card and no list."""

    batch = models.ForeignKey(Batch, models.CASCADE, null=True, blank=True, db_index=False)
    # Empty once undone. The row stays, for its revision.
    answer = models.CharField(max_length=11, choices=Answer, blank=True)
    revision = models.BigIntegerField(default=0)
    # When the answer was last given or undone; unknown for imported answers.
    changed_at = models.DateTimeField(null=True, blank=True)
    # Given after the study's conclusion.
    late = models.BooleanField(default=False)

    objects = LabelQuerySet.as_manager()

    class Meta:
        default_related_name = "labels"
        constraints = [
            # An import stands beside the label that it replaces, until it lands.
            models.UniqueConstraint(
                F("task"), F("candidate"), Coalesce("batch", 0), name="one_label_per_pair"
            ),
            models.CheckConstraint(
                condition=Q(answer__in=["", *Answer.values]), name="known_answer"
            ),
        ]

    def __str__(self) -> str:
        return f"label {self.pk}"
