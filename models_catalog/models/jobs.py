from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.db.models import Q
from django.utils import timezone

# A free worker takes a job well within this time.
PICK_UP_WITHIN = timedelta(seconds=15)


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (JobState.WAITING, JobState.RUNNING)


class JobQuerySet(models.QuerySet["Job"]):
    def visible_to(self, user: User | AnonymousUser) -> "JobQuerySet":
        return self if user.is_superuser else self.filter(owner_id__in=[user.pk])

    def waiting(self) -> "JobQuerySet":
        return self.filter(state=JobState.WAITING)

    def running(self) -> "JobQuerySet":
        return self.filter(state=JobState.RUNNING)

    def active(self) -> "JobQuerySet":
        return self.filter(state__in=ACTIVE)

    def stopped(self) -> "JobQuerySet":
        return self.filter(state__in=[JobState.FAILED, JobState.CANCELLED])


class Job(models.Model):
    """Long work started from a page. This row is its whole state: the broker only wakes workers."""

    title = models.CharField(max_length=200)
    # As "package.module:function", so that an app above this one can bring its own.
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    # The path of the page that shows it.
    page = models.CharField(max_length=200, blank=True, db_index=True)
    # Jobs with the same lock run one at a time, oldest first.
    lock = models.CharField(max_length=100, blank=True)
    # An uploaded file's place in the data folder, while it is kept, and its user's name for it.
    upload = models.CharField(max_length=100, blank=True)
    upload_name = models.CharField(max_length=255, blank=True)

    state = models.CharField(max_length=9, choices=JobState, default="waiting", db_index=True)
    # Counts claims, so that a worker given up for dead cannot write over its successor.
    run = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    step = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True, blank=True)
    # The summary or the error, written for the user.
    message = models.TextField(blank=True)
    # While it runs, this is its worker's heartbeat.
    updated_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["lock"], condition=Q(state="running") & ~Q(lock=""), name="one_job_per_lock"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_retry(self) -> bool:
        stopped = self.state in (JobState.FAILED, JobState.CANCELLED)
        return stopped and bool(self.upload or not self.upload_name)

    @property
    def activity(self) -> str:
        """What an active job is doing, or waiting for."""
        if self.state == JobState.RUNNING:
            share = f": {self.done / self.total:.0%}" if self.total else "…"
            return "Stopping…" if self.cancel_requested else f"{self.step or 'Starting'}{share}"
        if Job.objects.running().exists():
            return "Waiting for another job to finish."
        if timezone.now() - self.updated_at < PICK_UP_WITHIN:
            return "Waiting for a worker…"
        needed = "Redis and the worker are" if settings.REDIS_URL else "the worker is"
        return f"No worker has taken this job yet. It starts as soon as {needed} running."
