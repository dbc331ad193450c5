"""Keeping a double click or a reload from doing an action twice."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from frontend.models import SentForm

Action = Callable[..., HttpResponse | None]


def once(notice: str = "That was already sent, so it was done once.") -> Callable[[Action], Action]:
    """Goes below `action`. The same form from the same page gets only `notice` the second time.

    Django masks the CSRF token anew for each page, so that tells a repeat from a second wish.
    """

    def decorate(view: Action) -> Action:
        @wraps(view)
        def act(request: HttpRequest, **arguments: Any) -> HttpResponse | None:
            if "csrfmiddlewaretoken" not in request.POST:
                return view(request, **arguments)
            expired = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
            SentForm.objects.filter(sent_at__lt=expired).delete()
            sent, is_first = SentForm.objects.get_or_create(digest=_digest(request))
            if not is_first:
                messages.info(request, notice)
                return None
            try:
                return view(request, **arguments)
            except Exception:
                sent.delete()
                raise

        return act

    return decorate


def _digest(request: HttpRequest) -> str:
    contents = hashlib.sha256()
    for name in request.FILES:
        for file in request.FILES.getlist(name):
            for chunk in file.chunks():
                contents.update(chunk)
    form = repr((request.path, sorted(request.POST.lists()), contents.hexdigest()))
    # Keyed, as a form may hold a password.
    return salted_hmac("sent form", form, algorithm="sha256").hexdigest()
