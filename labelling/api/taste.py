"""The API of "Movies for you". Like the game's, it says nothing of how movies are chosen."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.api.participant import ParticipantView
from labelling.api.serializers import MAX_ID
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
    q = serializers.CharField(
        required=False, max_length=MAX_SEARCH_LENGTH, help_text="Title words to search for."
    )


class PicksQuerySerializer(serializers.Serializer):
    genre = serializers.CharField(default="", allow_blank=True, max_length=100)
    director = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="Any part of a name."
    )


class StarsSerializer(serializers.Serializer):
    stars = serializers.IntegerField(min_value=1, max_value=MAX_STARS, allow_null=True)


class SavedSerializer(serializers.Serializer):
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
    reason = serializers.CharField(allow_null=True, help_text="Set on recommendations only.")


class OwnShelfSerializer(serializers.Serializer):
    results = OwnMovieSerializer(many=True)
    more = serializers.BooleanField(help_text="Whether a larger offset has more movies.")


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
        else:
            ids = list(SHELVES[query["shelf"]](participant))[query["offset"] :]
        movies = Movie.objects.in_bulk(ids[:PAGE_SIZE])
        results = _marked(participant, {movies[id]: None for id in ids[:PAGE_SIZE]})
        return Response(OwnShelfSerializer({"results": results, "more": len(ids) > PAGE_SIZE}).data)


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
        participant = self.participant()
        rate_movie(participant, movie_id, **validated(StarsSerializer, request.data))
        return Response(TallySerializer(participant).data)


class Saving(ForYouView):
    @extend_schema(request=SavedSerializer, responses=TallySerializer)
    def put(self, request: Request, slug: str, movie_id: int) -> Response:
        """Put a movie on the watchlist, or take it off."""
        participant = self.participant()
        save_movie(participant, movie_id, **validated(SavedSerializer, request.data))
        return Response(TallySerializer(participant).data)


def _marked(participant: Participant, reasons: dict[Movie, str | None]) -> list[dict[str, Any]]:
    stars, saved = stars_of(participant), set(SHELVES["watchlist"](participant))
    return [
        {**vars(movie), "stars": stars.get(movie.id), "saved": movie.id in saved, "reason": reason}
        for movie, reason in reasons.items()
    ]


urlpatterns = [
    path("studies/<slug:slug>/for-you/", Tally.as_view()),
    path("studies/<slug:slug>/for-you/movies/", OwnShelf.as_view()),
    path("studies/<slug:slug>/for-you/picks/", Picks.as_view()),
    path("studies/<slug:slug>/for-you/ratings/<int:movie_id>/", Rating.as_view()),
    path("studies/<slug:slug>/for-you/watchlist/<int:movie_id>/", Saving.as_view()),
]
