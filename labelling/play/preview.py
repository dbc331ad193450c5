"""Trying a study out without recording anything in it."""

import secrets
from datetime import timedelta

from django.db.models import Q
from django.forms import model_to_dict
from django.utils import timezone

from labelling.models import Status, Study
from labelling.studies import create_study

KEPT_FOR = timedelta(days=1)
NOT_COPIED = ["id", "slug", "owner", "status", "simulated", "created_at", "preview_of"]


def create_preview(study: Study) -> Study:
    """An open, throwaway copy under an unguessable name. It replaces the study's last one."""
    stale = Q(preview_of__isnull=False, created_at__lt=timezone.now() - KEPT_FOR)
    Study.objects.filter(Q(preview_of=study) | stale).delete()
    settings = model_to_dict(study, exclude=[*NOT_COPIED, "listed", "id_parameter"])
    slug = f"preview-{secrets.token_hex(8)}"
    return create_study(slug, study.builds, status=Status.OPEN, preview_of=study, **settings)
