"""Trying a study out without recording anything in it."""

import secrets
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from labelling.models import Status, Study
from labelling.studies.creating import create_study, settings_of

KEPT_FOR = timedelta(days=1)


def create_preview(study: Study) -> Study:
    """An open, throwaway copy under an unguessable name. It replaces the study's last one."""
    stale = Q(preview_of__isnull=False, created_at__lt=timezone.now() - KEPT_FOR)
    Study.objects.filter(Q(preview_of=study) | stale).delete()
    settings = settings_of(study) | {
        "listed": False,
        "platform": "",
        "id_parameter": "",
        "target_participants": None,
    }
    slug = f"preview-{secrets.token_hex(8)}"
    return create_study(slug, study.builds, status=Status.OPEN, preview_of=study, **settings)
