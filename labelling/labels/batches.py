"""What each import has left in a study."""

from typing import Any

from django.db.models import Count, F

from labelling.models import BatchState, Label, Study


def list_imports(study: Study) -> list[Any]:
    """Oldest first, each with its `batch`, `uniform`, and numbers of `answers` and `people`."""
    batches = list(study.batches.filter(state=BatchState.LANDED))
    return list(
        Label.objects.filter(task__participant__study=study, batch__in=batches)
        .values("batch", uniform=F("batch__uniform"))
        .annotate(answers=Count("id"), people=Count("task__participant", distinct=True))
        .order_by("batch")
    )
