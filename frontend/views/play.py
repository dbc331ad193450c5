"""The game's pages, from the welcome to a task's recap."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from frontend.views.participant import (
    arriving_id,
    participant_page,
    render_for,
    render_for_visitor,
    study_page,
)
from labelling.access import sessions
from labelling.errors import Conflict
from labelling.for_you.access import tasks_under_way
from labelling.models import Participant, Status, Study, Task
from labelling.play import journey, rewards
from labelling.play.accounts import require_open, require_room
from labelling.play.crowd import compare_with_crowd
from labelling.play.recruiting import check_platform_id, is_someone_else
from labelling.play.shelves import shelves_of
from labelling.play.terms import terms_of, version_of
from models_catalog.errors import InputError
from models_catalog.models import Movie

WELCOME_POSTERS = 7
LEADERS = 20


@study_page
def study_home(request: HttpRequest, study: Study) -> HttpResponse:
    """Show whichever step comes next for this visitor."""
    participant = sessions.current_participant(request, study)
    if participant is None or is_someone_else(participant, arriving_id(request, study)):
        return _welcome(request, study, leaving=participant)
    if participant.consented_at is None:
        return _consent_page(request, study, _refusal(require_room, study), invited=participant)
    standing = journey.standing_of(participant)
    if standing.over:
        return redirect("survey", study.slug)
    if participant.trained_at is None and standing.tasks_done == 0:
        return redirect("practice", study.slug)
    return render_for(
        request,
        participant,
        "pick",
        standing=standing,
        not_open=_refusal(require_open, study),
        unfinished=tasks_under_way(participant).select_related("movie"),
        score=rewards.score_of(participant),
    )


def _welcome(request: HttpRequest, study: Study, leaving: Participant | None) -> HttpResponse:
    try:
        platform_id = check_platform_id(study, arriving_id(request, study))
    except InputError as error:
        return _consent_page(request, study, _refusal(require_open, study) or str(error))
    if leaving:
        # Or any link to the study would lead the next person into this account.
        sessions.sign_out(request, study)
    return _consent_page(request, study, _refusal(require_room, study), platform_id=platform_id)


def _consent_page(
    request: HttpRequest, study: Study, problem: str, **context: object
) -> HttpResponse:
    terms = terms_of(study)
    context |= {
        "problem": problem,
        "terms": terms,
        "version": version_of(terms),
        "posters": Movie.objects.filter(id__in=shelves_of(study).by_ratings[:WELCOME_POSTERS]),
    }
    return render_for_visitor(request, study, "welcome", **context)


def _refusal(require: Callable[[Study], None], study: Study) -> str:
    try:
        require(study)
    except Conflict as error:
        return str(error)
    return ""


@participant_page
def practice(request: HttpRequest, participant: Participant) -> HttpResponse:
    if request.method == "POST":
        journey.mark(participant, "trained_at")
        return redirect(participant.study)
    return render_for(request, participant, "practice")


@participant_page
def task_page(request: HttpRequest, participant: Participant, movie_id: int) -> HttpResponse:
    """The board, which starts or resumes the task through the API; or its recap, once locked."""
    task = participant.tasks.filter(movie__id=movie_id).exclude(locked_at=None).first()
    if task:
        return _recap(request, participant, task)
    if participant.study.status == Status.CLOSED:
        return redirect(participant.study)
    return render_for(request, participant, "task", movie_id=movie_id)


def _recap(request: HttpRequest, participant: Participant, task: Task) -> HttpResponse:
    study, standing = participant.study, journey.standing_of(participant)
    context: dict[str, object] = {"task": task}
    if study.rewards:
        score = rewards.score_of(participant)
        newest = participant.tasks.filter(finished=True).order_by("locked_at").last()
        context |= {
            "score": score,
            "earned": rewards.points_for(task.answer_count, task.finished),
            "new_title": score.new_title if task == newest else None,
            "goal": rewards.shared_goal(study),
            "comparisons": compare_with_crowd(task),
        }
    return render_for(request, participant, "recap", standing=standing, **context)


@participant_page
def leaderboard(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.study
    if not study.rewards:
        raise Http404
    places = rewards.leaderboard(study)
    own = [place for place in places[LEADERS:] if place.username == participant.username]
    return render_for(
        request,
        participant,
        "leaderboard",
        places=places[:LEADERS] + own,
        score=rewards.score_of(participant),
        goal=rewards.shared_goal(study),
    )


urlpatterns = [
    path("s/<slug:slug>/", study_home, name="study"),
    path("s/<slug:slug>/practice/", practice, name="practice"),
    path("s/<slug:slug>/play/<int:movie_id>/", task_page, name="task"),
    path("s/<slug:slug>/leaderboard/", leaderboard, name="leaderboard"),
]
