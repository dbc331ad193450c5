"""Locking tasks, when their participant finishes or stops, or their study closes."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from labelling.models import Card, Label, Task


@transaction.atomic
def lock_tasks(tasks: QuerySet[Task]) -> None:
    """Those that are locked already stay as they are."""
    now = timezone.now()
    # Locked first and counted after, so that no answer comes in between.
    if not tasks.filter(locked_at=None).update(locked_at=now):
        return
    answers = Label.objects.filter(task=OuterRef("id"), instructed_answer="").exclude(answer="")
    label = Label.objects.filter(task=OuterRef("task"), candidate=OuterRef("candidate"))
    cards = Card.objects.filter(task=OuterRef("id"))
    tasks.filter(locked_at=now).update(
        answer_count=Coalesce(answers.values("task").annotate(n=Count("id")).values("n"), 0),
        finished=Exists(cards) & ~Exists(cards.exclude(Exists(label.exclude(answer="")))),
    )
