from django.db import models


class Attempts(models.Model):
    """How often a rate-limit bucket was used in one window of time."""

    window = models.BigIntegerField()
    bucket = models.CharField(max_length=40)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["window", "bucket"], name="one_count")]

    def __str__(self) -> str:
        return f"{self.count} in {self.bucket}"
