"""What belongs to an experimenter, besides their studies."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from models_catalog.models import Build


class Token(models.Model):
    """A key to the API with its owner's rights. Only its hash is kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Upload(models.Model):
    """Who brought a build through the console. Its name is theirs from then on."""

    build = models.OneToOneField(Build, models.CASCADE, related_name="upload")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"upload of {self.build}"
