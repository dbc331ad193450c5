"""An experimenter's keys to the API."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """A key to the API with its owner's rights. Only its hash is kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name
