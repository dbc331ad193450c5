"""The participants' API."""

from collections.abc import Container

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.access import sessions
from labelling.access.throttle import throttle_join
from labelling.analysis.plan import FREE
from labelling.api import serializers
from labelling.api.participant import ParticipantView
from labelling.api.validation import validated
from labelling.models import Card, Participant, Task
from labelling.play.accounts import consent, join, replace_unseen_password
from labelling.play.answers import CARDS_SHOWN, answered_cards, next_card, record_answer
from labelling.play.offers import offered_movies
from labelling.play.recruiting import is_someone_else
from labelling.play.shelves import played_movies, shelves_of
from labelling.play.tasks import lock_task, start_task
from models_catalog.models import Movie

MAX_ROW_ID = 2**63 - 1


class Participants(ParticipantView):
    @extend_schema(
        request=serializers.JoinSerializer,
        responses=dict.fromkeys([200, 201], serializers.CredentialsSerializer),
    )
    def post(self, request: Request, slug: str) -> Response:
        """Consent and get an account. Someone who is signed in gets 200 and keeps theirs."""
        study, given = self.study(), validated(serializers.JoinSerializer, request.data)
        known = sessions.current_participant(request, study)
        if known and not is_someone_else(known, given["platform_id"]):
            if known.consented_at is None:
                consent(known, given["consent_version"])
            renewed = replace_unseen_password(known) if given["retry"] else None
            return Response({"username": known.username, "password": renewed})
        throttle_join(request)
        participant, password = join(study, given["platform_id"], given["consent_version"])
        sessions.sign_in(request, participant)
        return Response({"username": participant.username, "password": password}, status=201)


class Movies(ParticipantView):
    @extend_schema(
        parameters=[serializers.ShelfQuerySerializer], responses=serializers.ShelfSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        """A shelf of unplayed movies, or a search's results. Without free choice, the offer."""
        from models_catalog.search import search_movies

        participant = self.participant()
        query = validated(serializers.ShelfQuerySerializer, request.query_params)
        if participant.study.choice != FREE:
            return _offer(participant)
        shelves, played = shelves_of(participant.study), played_movies(participant)
        if "q" in request.query_params:
            ids = search_movies(query.get("q", ""))
        else:
            ids = (shelves.random if query["shelf"] == "random" else shelves.popular)(played)
        return _shelf(ids, shelves.playable, played)


class Pass(ParticipantView):
    @extend_schema(request=serializers.PassSerializer, responses=serializers.ShelfSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Say that none of the movies on offer is known, and get others. Safe to repeat."""
        participant = self.participant()
        unknown = validated(serializers.PassSerializer, request.data)["movies"]
        return _offer(participant, unknown)


def _offer(participant: Participant, unknown: list[int] | None = None) -> Response:
    ids = offered_movies(participant, unknown)
    return _shelf(ids, ids, [])


def _shelf(ids: list[int], playable: Container[int], played: Container[int]) -> Response:
    movies = Movie.objects.only("key", "title", "year", "poster_url", "shown").in_bulk(ids)
    context = {"playable": playable, "played": played}
    results = {"results": [movies[id] for id in ids]}
    return Response(serializers.ShelfSerializer(results, context=context).data)


class Tasks(ParticipantView):
    @extend_schema(
        request=serializers.StartSerializer,
        responses=dict.fromkeys([200, 201], serializers.TaskSerializer),
    )
    def post(self, request: Request, slug: str) -> Response:
        """Start the task for a movie (201), or resume it (200)."""
        participant = self.participant()
        choice = validated(serializers.StartSerializer, request.data)
        task, created = start_task(participant, choice["movie"], choice["via"])
        cards = answered_cards().filter(task=task).select_related("candidate").order_by("position")
        waiting = [card for card in cards if not card.answer]
        state = {
            "id": task.id,
            "movie": task.movie,
            "finished": task.locked_at is not None,
            "cards": waiting[:CARDS_SHOWN],
            "upcoming": waiting[CARDS_SHOWN:],
            "answered": [card for card in cards if card.answer],
        }
        reply = serializers.TaskSerializer(state, context={"full_details": task.full_details})
        return Response(reply.data, status=201 if created else 200)


class CardAnswer(ParticipantView):
    @extend_schema(request=serializers.AnswerSerializer, responses=serializers.NextSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Answer a card, or undo its answer with null. Safe to repeat."""
        owners = self.participant_ids()
        given = validated(serializers.AnswerSerializer, request.data)
        if id > MAX_ROW_ID:
            raise _missing(Card, id)
        try:
            record_answer(owners, id, given["answer"], given.get("revision"), given.get("seen"))
        except Card.DoesNotExist:
            raise _missing(Card, id) from None
        if not given["answer"] or (following := next_card(id)) is None:
            return Response({"next": None})
        card, full_details = following
        context = {"full_details": full_details}
        return Response({"next": serializers.CardSerializer(card, context=context).data})


class Progress(ParticipantView):
    @extend_schema(responses=serializers.ProgressSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A task's answers as they stand, which another browser may have changed."""
        task = Task.objects.filter(participant_id__in=self.participant_ids(), id=id).first()
        if task is None:
            raise _missing(Task, id)
        cards = answered_cards().filter(task=task).order_by("position")
        state = {"finished": task.locked_at is not None, "cards": cards}
        return Response(serializers.ProgressSerializer(state).data)


class Finish(ParticipantView):
    @extend_schema(request=None, responses=serializers.FinishedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Lock a task, once all its answers are delivered. Safe to repeat."""
        own = Task.objects.filter(participant_id__in=self.participant_ids())
        task = own.filter(id=id).select_related("participant__study").first()
        if task is None:
            raise _missing(Task, id)
        lock_task(task)
        return Response({"finished": True})


def _missing(model: type[Card | Task], id: int) -> NotFound:
    # A browser keeps an unsent answer if signing in as someone else could still deliver it.
    code = "not_yours" if model.objects.filter(id=id).exists() else "not_found"
    return NotFound(f"You have no such {model._meta.verbose_name}.", code)


urlpatterns = [
    path("cards/<int:id>/", CardAnswer.as_view()),
    path("tasks/<int:id>/", Progress.as_view()),
    path("tasks/<int:id>/finish/", Finish.as_view()),
    path("studies/<slug:slug>/participants/", Participants.as_view()),
    path("studies/<slug:slug>/movies/", Movies.as_view()),
    path("studies/<slug:slug>/pass/", Pass.as_view()),
    path("studies/<slug:slug>/tasks/", Tasks.as_view()),
]
