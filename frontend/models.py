from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A form that has been acted on, so that sending it again does nothing."""

    digest = models.CharField(max_length=64, primary_key=True)
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"form sent at {self.sent_at}"
