"""“Movies for you”: the participant's picks, ratings and watchlist."""

from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from frontend.views.participant import View, participant_page, render_for
from labelling.errors import Conflict
from labelling.for_you.access import require_between_tasks, tasks_under_way
from labelling.for_you.shelves import RATINGS_NEEDED
from labelling.for_you.watchlist import watchlist_csv
from labelling.models import Participant
from models_catalog.taste.store import load_hybrid


def for_you_page(view: View) -> View:
    """Call `view(request, participant)`, or tell the participant what must come first."""

    @participant_page
    @wraps(view)
    def when_allowed(request: HttpRequest, participant: Participant) -> HttpResponse:
        if not participant.study.recommendations:
            raise Http404
        try:
            require_between_tasks(participant)
        except Conflict:
            unfinished = tasks_under_way(participant).select_related("movie")
            return render_for(request, participant, "for_you/waiting", unfinished=unfinished)
        return view(request, participant)

    return when_allowed


def _tab(request: HttpRequest, participant: Participant, tab: str) -> HttpResponse:
    counts = {"rated": participant.ratings.count(), "saved": participant.watchlist.count()}
    return render_for(
        request, participant, f"for_you/{tab}", tab=tab, needed=RATINGS_NEEDED, **counts
    )


@for_you_page
def picks(request: HttpRequest, participant: Participant) -> HttpResponse:
    if participant.ratings.count() < RATINGS_NEEDED:
        return redirect("for-you-rate", participant.study.slug)
    return _tab(request, participant, "picks")


@for_you_page
def rate(request: HttpRequest, participant: Participant) -> HttpResponse:
    # If it is missing or out of date, a worker can prepare it while they rate.
    load_hybrid()
    return _tab(request, participant, "rate")


@for_you_page
def watchlist(request: HttpRequest, participant: Participant) -> HttpResponse:
    return _tab(request, participant, "watchlist")


@for_you_page
def download(request: HttpRequest, participant: Participant) -> HttpResponse:
    return HttpResponse(
        watchlist_csv(participant),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="watchlist.csv"'},
    )


urlpatterns = [
    path("s/<slug:slug>/for-you/", picks, name="for-you"),
    path("s/<slug:slug>/for-you/rate/", rate, name="for-you-rate"),
    path("s/<slug:slug>/for-you/watchlist/", watchlist, name="watchlist"),
    path("s/<slug:slug>/for-you/watchlist.csv", download, name="watchlist-csv"),
]
