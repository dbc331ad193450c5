"""What machines expect people to say. It is kept apart from labels: a machine is no participant."""

from uuid import uuid4

from django.db import models

from labelling.models.studies import Study
from models_catalog.models import Movie


class MachineKind(models.TextChoices):
    JUDGE = "judge", "machine judge"
    MODEL = "model", "model"
    STUDY = "study", "earlier study"


class Machine(models.Model):
    """One source of predictions for one study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="machines", db_index=False)
    name = models.SlugField(db_index=False)
    kind = models.CharField(max_length=5, choices=MachineKind, default=MachineKind.JUDGE)
    # The study whose answers were copied, so that a withdrawal there can find them.
    earlier = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="+")
    # Of a judge that we asked ourselves.
    model = models.TextField(blank=True)
    prompt = models.TextField(blank=True)
    # Replaced whenever its predictions change, so that processes can cache by it.
    revision = models.UUIDField(default=uuid4)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_machine_name")]

    def __str__(self) -> str:
        return self.name


class PredictedMovie(models.Model):
    """A machine's predictions for one movie's pool, packed by `labelling.labels.predictions`."""

    machine = models.ForeignKey(Machine, models.CASCADE, related_name="movies", db_index=False)
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="+", db_index=False)
    pairs = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["machine", "movie"], name="movie_predicted_once")
        ]

    def __str__(self) -> str:
        return f"{self.machine} on movie {self.movie_id}"


class JudgeReply(models.Model):
    """What an endpoint made of one question, kept for every study so that it is paid for once."""

    # A hash of the model, the prompt and the pair as it was described.
    key = models.CharField(max_length=64, primary_key=True)
    # Null if the reply was no answer.
    value = models.FloatField(null=True, blank=True)
    # Whether only TMDb proposed the pair, or its text may have been sent.
    from_tmdb = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "judge replies"

    def __str__(self) -> str:
        return self.key
