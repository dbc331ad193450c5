"""What the participant's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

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
        "username": participant.username,
    }
    return render(request, f"frontend/play/{page}.html", context)


def render_for_visitor(
    request: HttpRequest, study: Study, page: str, **context: Any
) -> HttpResponse:
    """For someone who has yet to join or sign in. Their links keep the id that they came with."""
    id = arriving_id(request, study)
    context |= {
        "study": study,
        "arrival": f"?{urlencode({study.id_parameter: id})}" if id else "",
        "withdrawn": sessions.withdrawn_participant(request, study),
    }
    return render(request, f"frontend/play/{page}.html", context)


def arriving_id(request: HttpRequest, study: Study) -> str:
    return request.GET.get(study.id_parameter, "").strip() if study.id_parameter else ""
