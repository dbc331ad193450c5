"""What the participant's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from labelling.access import sessions
from labelling.models import Participant, Study

View = Callable[..., HttpResponse]


def study_page(view: View) -> View:
    """Call `view(request, study, …)` for a URL with the study's slug."""

    @wraps(view)
    @never_cache
    @ensure_csrf_cookie
    def with_study(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        return view(request, get_object_or_404(Study, slug=slug), **arguments)

    return with_study


def participant_page(view: View) -> View:
    """Call `view(request, participant, …)`, or send a stranger to the study's first page."""

    @study_page
    @wraps(view)
    def with_participant(request: HttpRequest, study: Study, **arguments: Any) -> HttpResponse:
        participant = sessions.current_participant(request, study)
        if participant is None or participant.consented_at is None:
            return redirect(study)
        return view(request, participant, **arguments)

    return with_participant


def render_for(
    request: HttpRequest, participant: Participant, page: str, **context: Any
) -> HttpResponse:
    context |= {
        "study": participant.study,
        "participant": participant,
        "verified": sessions.is_verified(request, participant),
        "username": sessions.visible_username(request, participant),
    }
    return render(request, f"frontend/play/{page}.html", context)
