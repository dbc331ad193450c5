"""The game's pages, from the welcome to a task's recap."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from frontend.views.participant import participant_page, render_for, study_page
from labelling.access import sessions
from labelling.errors import Conflict
from labelling.models import Participant, Study, Task
from labelling.play import journey, rewards
from labelling.play.accounts import require_open, require_room
from labelling.play.crowd import compare_with_crowd
from labelling.play.recruiting import check_platform_id
from labelling.play.shelves import shelves_of
from models_catalog.errors import InputError
from models_catalog.models import Movie

WELCOME_POSTERS = 7
LEADERS = 20


@study_page
def study_home(request: HttpRequest, study: Study) -> HttpResponse:
    """Show whichever step comes next for this visitor."""
    participant = sessions.current_participant(request, study)
    platform_id = request.GET.get(study.id_parameter, "").strip() if study.id_parameter else ""
    # A different id means the next person at a shared computer.
    if participant is None or platform_id not in ("", participant.platform_id):
        return _welcome(request, study, platform_id)
    if participant.consented_at is None:
        return _welcome(request, study, platform_id, participant)
    standing = journey.standing_of(participant)
    if journey.is_over(participant, standing):
        return redirect("survey", study.slug)
    if participant.trained_at is None and standing.tasks_done == 0:
        return redirect("practice", study.slug)
    return render_for(
        request,
        participant,
        "pick",
        standing=standing,
        may_complete=journey.may_complete(participant, standing),
        not_open=_refusal(require_open, study),
        unfinished=participant.tasks.filter(locked_at=None).select_related("movie"),
        score=rewards.score_of(participant),
    )


def _welcome(
    request: HttpRequest, study: Study, platform_id: str, invited: Participant | None = None
) -> HttpResponse:
    try:
        platform_id = "" if invited else check_platform_id(study, platform_id)
        returning = platform_id and study.participants.filter(platform_id=platform_id).exists()
        problem = "" if returning else _refusal(require_room, study)
    except InputError as error:
        problem = str(error)
    context = {
        "study": study,
        "platform_id": platform_id,
        "problem": problem,
        "posters": Movie.objects.filter(id__in=shelves_of(study).by_ratings[:WELCOME_POSTERS]),
    }
    return render(request, "frontend/play/welcome.html", context)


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
    if task is None:
        return render_for(request, participant, "task", movie_id=movie_id)
    return _recap(request, participant, task)


def _recap(request: HttpRequest, participant: Participant, task: Task) -> HttpResponse:
    study, standing = participant.study, journey.standing_of(participant)
    context: dict[str, object] = {"task": task, "over": journey.is_over(participant, standing)}
    if study.rewards:
        score = rewards.score_of(participant)
        newest = participant.tasks.filter(finished=True).order_by("locked_at").last()
        context |= {
            "score": score,
            "earned": rewards.points_for(task.answer_count, task.finished),
            "new_title": score.new_title if task == newest else None,
            "goal": rewards.shared_goal(study),
        }
        if sessions.is_verified(request, participant):
            context["comparisons"] = compare_with_crowd(task)
    return render_for(request, participant, "recap", standing=standing, **context)


@participant_page
def leaderboard(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.study
    if not study.rewards:
        raise Http404
    places = rewards.leaderboard(study)
    username = sessions.visible_username(request, participant)
    own = [place for place in places[LEADERS:] if place.username == username]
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
