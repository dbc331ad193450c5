from django.db import models
from django.utils import timezone

from labelling.models.batches import Batch
from labelling.models.participants import Participant
from labelling.models.studies import Study
from models_catalog.models import Movie


class Answer(models.TextChoices):
    SIMILAR = "similar"
    NOT_SIMILAR = "not_similar"
    SKIP = "skip"


class Via(models.TextChoices):
    POPULAR = "popular"
    RANDOM = "random"
    SEARCH = "search"
    OFFER = "offer"


class Deck(models.Model):
    """The candidates drawn for one movie, which several participants judge in turn."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="decks", db_index=False)
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="+", db_index=False)
    candidates = models.JSONField(default=list)
    # The study's when they were drawn, from which each candidate's chance follows.
    contenders = models.JSONField(null=True, blank=True)
    # How many participants got these candidates, and how many got any for this movie.
    uses = models.PositiveSmallIntegerField(default=0)
    tasks = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "movie"], name="one_live_deck")]

    def __str__(self) -> str:
        return f"deck for movie {self.movie_id}"


class Offer(models.Model):
    """The movies that a participant may choose among next, where the choice is not free."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="+")
    movies = models.JSONField(default=list)
    # What they said they do not know, and how many offers in a row they have passed.
    passed = models.JSONField(default=list)
    passes = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"offer to {self.participant_id}"


class Task(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="tasks", db_index=False
    )
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="+")
    via = models.CharField(max_length=8, choices=Via, blank=True)
    # The length to which every model's list was cut; 0 for a movie outside the study.
    depth = models.PositiveSmallIntegerField()
    # How many pairs were dealt; 0 if it was imported.
    size = models.PositiveSmallIntegerField(default=0)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, blank=True, db_index=False)
    # The view its cards were shown in, fixed when the task starts.
    full_details = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    # Set when the answers are locked, whether or not every card was answered.
    locked_at = models.DateTimeField(null=True, blank=True)
    # Counted when it is locked, for quotas and rewards: the pairs answered, and whether all were.
    answer_count = models.PositiveSmallIntegerField(default=0)
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "movie"], name="one_task_per_movie")
        ]

    def __str__(self) -> str:
        return f"task {self.pk}"


class Pair(models.Model):
    """One candidate in one task, and how it came to be asked about."""

    task = models.ForeignKey(Task, models.CASCADE, db_index=False)
    position = models.PositiveIntegerField()
    candidate = models.ForeignKey(Movie, models.PROTECT, related_name="+", db_index=False)
    # A byte for each of the study's builds, which its plan fixes: the rank in that cut list, or 0.
    ranks = models.BinaryField()
    # Of being dealt for this movie, where that is on record.
    chance = models.FloatField(null=True, blank=True)
    # Set on attention cards only: the answer that the card asks for.
    instructed_answer = models.CharField(max_length=11, choices=Answer, blank=True)

    class Meta:
        abstract = True


class Card(Pair):
    """What was dealt. Its answer is a label."""

    class Meta:
        default_related_name = "cards"
        constraints = [
            models.UniqueConstraint(fields=["task", "candidate"], name="one_card_per_pair")
        ]

    def __str__(self) -> str:
        return f"card {self.pk}"
