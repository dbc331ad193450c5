"""All that a participant's browser is told. Nothing here may hint at how cards were chosen."""

import textwrap
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labelling.models import Answer, Card, Via
from models_catalog.models import Movie

SHORT_PLOT = 170
MAX_ID = 2**31 - 1
# The largest whole number that JavaScript holds exactly.
MAX_REVISION = 2**53 - 1
MAX_SEEN = 1000


class JoinSerializer(serializers.Serializer):
    consent = serializers.BooleanField()
    platform_id = serializers.CharField(default="", allow_blank=True, max_length=200)
    consent_version = serializers.CharField(
        default="", max_length=64, help_text="Of the text shown. 409 if it has changed since."
    )
    retry = serializers.BooleanField(
        default=False, help_text="An earlier reply was lost, so its password is to be replaced."
    )

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("Taking part needs your consent.")
        return consent


class CredentialsSerializer(serializers.Serializer):
    username = serializers.CharField()
    password = serializers.CharField(allow_null=True, help_text="Null if already signed in.")


class ShelfQuerySerializer(serializers.Serializer):
    shelf = serializers.ChoiceField(["popular", "random"], default="popular")
    q = serializers.CharField(
        required=False, max_length=200, help_text="Title words to search for."
    )


class PassSerializer(serializers.Serializer):
    movies = serializers.ListField(
        child=serializers.IntegerField(), max_length=50, help_text="All of those on offer."
    )


class TitleSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField(source="public_id", help_text="The id in the catalogue's files.")
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    poster_url = serializers.CharField()
    shown = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="The columns that the catalogue's owner chose, as [heading, text] pairs.",
    )


class ChoiceSerializer(TitleSerializer):
    available = serializers.SerializerMethodField()
    played = serializers.SerializerMethodField()

    def get_available(self, movie: Movie) -> bool:
        return movie.id in self.context["playable"]

    def get_played(self, movie: Movie) -> bool:
        return movie.id in self.context["played"]


class ShelfSerializer(serializers.Serializer):
    results = ChoiceSerializer(many=True)


class MovieSerializer(TitleSerializer):
    plot = serializers.SerializerMethodField(help_text="Shortened unless the study shows details.")
    whole_plot = serializers.CharField(source="plot")
    details = serializers.SerializerMethodField(help_text="Empty unless the study shows details.")

    def get_plot(self, movie: Movie) -> str:
        if self.context["full_details"] or len(movie.plot) <= SHORT_PLOT:
            return movie.plot
        return textwrap.shorten(movie.plot[: SHORT_PLOT * 2], SHORT_PLOT, placeholder="…")

    def get_details(self, movie: Movie) -> list[str]:
        if not self.context["full_details"]:
            return []
        facts = [", ".join(movie.genres), movie.mpaa, movie.runtime and f"{movie.runtime} min"]
        lines = [
            " · ".join(str(fact) for fact in facts if fact),
            movie.directors and f"Directed by {', '.join(movie.directors)}",
            movie.cast and f"With {', '.join(movie.cast[:4])}",
        ]
        return [line for line in lines if line]


class CardStateSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    answer = serializers.SerializerMethodField()
    revision = serializers.IntegerField()

    @extend_schema_field(serializers.ChoiceField(Answer.choices, allow_null=True))
    def get_answer(self, card: Any) -> str | None:
        return card.answer or None


class CardSerializer(CardStateSerializer):
    movie = MovieSerializer(source="candidate")
    instruction = serializers.SerializerMethodField(help_text="Set on attention cards only.")

    def get_instruction(self, card: Card) -> str | None:
        if not card.instructed_answer:
            return None
        button = Answer(card.instructed_answer).label.capitalize()
        return f"This is an attention check. Please choose “{button}” for this card."


class StartSerializer(serializers.Serializer):
    movie = serializers.IntegerField(min_value=0, max_value=MAX_ID)
    via = serializers.ChoiceField(Via.choices, default="", allow_blank=True)


class TaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    movie = MovieSerializer()
    finished = serializers.BooleanField()
    cards = CardSerializer(many=True)
    upcoming = CardSerializer(many=True)
    answered = CardSerializer(many=True)


class AnswerSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(Answer.choices, allow_null=True)
    revision = serializers.IntegerField(required=False, min_value=0, max_value=MAX_REVISION)
    seen = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_REVISION),
        required=False,
        allow_empty=False,
        max_length=MAX_SEEN,
        help_text="The card's revisions that the sender knows. An answer at any other is kept.",
    )

    def validate_answer(self, answer: Any) -> str:
        return answer or ""


class ProgressSerializer(serializers.Serializer):
    finished = serializers.BooleanField()
    cards = CardStateSerializer(many=True)


class NextSerializer(serializers.Serializer):
    next = CardSerializer(allow_null=True)


class FinishedSerializer(serializers.Serializer):
    finished = serializers.BooleanField()
