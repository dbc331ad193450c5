"""The API of "Movies for you". Like the game's, it says nothing of how movies are chosen."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.api.participant import ParticipantView
from labelling.api.serializers import MAX_ID, MAX_REVISION
from labelling.api.validation import validated
from labelling.for_you.access import require_between_tasks
from labelling.for_you.marks import rate_movie, save_movie
from labelling.for_you.shelves import PAGE_SIZE, SHELVES, picks_for, stars_of
from labelling.models import Participant
from labelling.models.taste import MAX_STARS
from models_catalog.models import Movie
from models_catalog.search import MAX_SEARCH_LENGTH, search_movies


class OwnShelfQuerySerializer(serializers.Serializer):
    shelf = serializers.ChoiceField(list(SHELVES), default="known")
    offset = serializers.IntegerField(default=0, min_value=0, max_value=MAX_ID)
    id = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID),
        required=False,
        max_length=PAGE_SIZE,
        help_text="These movies, in place of a shelf.",
    )
    q = serializers.CharField(
        required=False, max_length=MAX_SEARCH_LENGTH, help_text="Title words to search for."
    )


class PicksQuerySerializer(serializers.Serializer):
    genre = serializers.CharField(default="", allow_blank=True, max_length=100)
    director = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="Any part of a name."
    )


class MarkSerializer(serializers.Serializer):
    revision = serializers.IntegerField(required=False, min_value=0, max_value=MAX_REVISION)
    participant = serializers.IntegerField(
        required=False, help_text="Who made the change. It is refused if another is signed in."
    )


class StarsSerializer(MarkSerializer):
    stars = serializers.IntegerField(min_value=1, max_value=MAX_STARS, allow_null=True)


class SavedSerializer(MarkSerializer):
    saved = serializers.BooleanField()


class TallySerializer(serializers.Serializer):
    rated = serializers.IntegerField(source="ratings.count")
    saved = serializers.IntegerField(source="watchlist.count")


class OwnMovieSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    poster_url = serializers.CharField()
    genres = serializers.ListField(child=serializers.CharField())
    directors = serializers.ListField(child=serializers.CharField())
    stars = serializers.IntegerField(allow_null=True)
    saved = serializers.BooleanField()
    revision = serializers.IntegerField(help_text="A change needs a larger one, or none.")
    reason = serializers.CharField(allow_null=True, help_text="Set on recommendations only.")


class OwnShelfSerializer(serializers.Serializer):
    results = OwnMovieSerializer(many=True)
    more = serializers.BooleanField(help_text="Whether a larger offset has more movies.")
    rest = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="The ids that follow. Unlike an offset, they hold while the shelf changes.",
    )


class PicksSerializer(serializers.Serializer):
    results = OwnMovieSerializer(many=True)
    genres = serializers.ListField(child=serializers.CharField())


class ForYouView(ParticipantView):
    def participant(self) -> Participant:
        if not self.study().recommendations:
            raise NotFound("This study has no recommendations.")
        participant = super().participant()
        require_between_tasks(participant)
        return participant

    def change(self, serializer: type[MarkSerializer]) -> tuple[Participant, dict[str, Any]]:
        participant, change = self.participant(), validated(serializer, self.request.data)
        if change.pop("participant", participant.id) != participant.id:
            raise NotFound("Someone else is signed in now.", "not_yours")
        return participant, change


class Tally(ForYouView):
    @extend_schema(responses=TallySerializer)
    def get(self, request: Request, slug: str) -> Response:
        """How many movies are rated and saved. Like all of these, 409 while a task is unlocked."""
        return Response(TallySerializer(self.participant()).data)


class OwnShelf(ForYouView):
    @extend_schema(parameters=[OwnShelfQuerySerializer], responses=OwnShelfSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Twelve movies of a shelf, or the results of a search."""
        participant = self.participant()
        query = validated(OwnShelfQuerySerializer, request.query_params)
        if "q" in request.query_params:
            ids = search_movies(query.get("q", ""))
        elif query.get("id"):
            ids = query["id"]
        else:
            ids = list(SHELVES[query["shelf"]](participant))[query["offset"] :]
        page, rest = ids[:PAGE_SIZE], ids[PAGE_SIZE:]
        movies = Movie.objects.in_bulk(page)
        results = _marked(participant, {movies[id]: None for id in page if id in movies})
        shelf = {"results": results, "more": bool(rest), "rest": rest}
        return Response(OwnShelfSerializer(shelf).data)


class Picks(ForYouView):
    @extend_schema(parameters=[PicksQuerySerializer], responses=PicksSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Unseen movies, best first, each with a reason. It takes five ratings."""
        participant = self.participant()
        filters = validated(PicksQuerySerializer, request.query_params)
        picks, genres = picks_for(participant, **filters)
        results = _marked(participant, {pick.movie: pick.reason for pick in picks})
        return Response(PicksSerializer({"results": results, "genres": genres}).data)


class Rating(ForYouView):
    @extend_schema(request=StarsSerializer, responses=TallySerializer)
    def put(self, request: Request, slug: str, movie_id: int) -> Response:
        """Rate a movie, or take the rating back with null."""
        participant, change = self.change(StarsSerializer)
        rate_movie(participant, movie_id, **change)
        return Response(TallySerializer(participant).data)


class Saving(ForYouView):
    @extend_schema(request=SavedSerializer, responses=TallySerializer)
    def put(self, request: Request, slug: str, movie_id: int) -> Response:
        """Put a movie on the watchlist, or take it off."""
        participant, change = self.change(SavedSerializer)
        save_movie(participant, movie_id, **change)
        return Response(TallySerializer(participant).data)


def _marked(participant: Participant, reasons: dict[Movie, str | None]) -> list[dict[str, Any]]:
    stars, saved = stars_of(participant), set(SHELVES["watchlist"](participant))
    newest = dict(participant.mark_revisions.order_by("revision").values_list("movie", "revision"))
    return [
        {
            **vars(movie),
            "stars": stars.get(movie.id),
            "saved": movie.id in saved,
            "reason": reason,
            "revision": newest.get(movie.id, 0),
        }
        for movie, reason in reasons.items()
    ]


urlpatterns = [
    path("studies/<slug:slug>/for-you/", Tally.as_view()),
    path("studies/<slug:slug>/for-you/movies/", OwnShelf.as_view()),
    path("studies/<slug:slug>/for-you/picks/", Picks.as_view()),
    path("studies/<slug:slug>/for-you/ratings/<int:movie_id>/", Rating.as_view()),
    path("studies/<slug:slug>/for-you/watchlist/<int:movie_id>/", Saving.as_view()),
]
