"""The experimenters' API for their studies."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.access.ownership import builds_for
from labelling.api.serializers import MAX_ID
from labelling.api.staff import StaffView
from labelling.api.validation import validated
from labelling.models import Status, Study
from labelling.studies.changes import set_exclusion, set_status
from labelling.studies.creating import MAX_MODELS, choose_builds, create_study
from labelling.studies.movie_set import checked_movie_set
from models_catalog.models import Build


class StudySerializer(serializers.ModelSerializer):
    models = serializers.ListField(
        child=serializers.SlugField(),
        required=False,
        max_length=MAX_MODELS,
        help_text="By default, those of the paper's models that are built.",
    )
    fixed_movies = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID), required=False
    )

    class Meta:
        model = Study
        exclude = ["id", "owner", "preview_of", "strata"]
        read_only_fields = ["status", "simulated", "created_at"]

    def validate_fixed_movies(self, ids: list[int]) -> list[int]:
        return checked_movie_set(ids)

    def to_representation(self, study: Study) -> dict[str, Any]:
        return super().to_representation(study) | {"models": [b.name for b in study.builds]}


class BuildSerializer(serializers.ModelSerializer):
    class Meta:
        model = Build
        fields = ["name", "coverage", "from_tmdb", "created_at"]


class StatusChangeSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.choices)


class ExclusionSerializer(serializers.Serializer):
    reason = serializers.CharField(
        max_length=300, allow_blank=True, help_text="Empty to count the participant again."
    )


class QualitySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()
    origin = serializers.CharField()
    exclusion_reason = serializers.CharField()
    tasks = serializers.IntegerField()
    answers = serializers.IntegerField()
    seconds_per_answer = serializers.FloatField(allow_null=True)
    skip_rate = serializers.FloatField(allow_null=True)
    longest_run = serializers.IntegerField()
    agreement = serializers.FloatField(allow_null=True)
    compared = serializers.IntegerField()
    attention_passed = serializers.IntegerField()
    attention_failed = serializers.IntegerField()


class Models(StaffView):
    @extend_schema(responses=BuildSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The newest build of each model."""
        return Response(BuildSerializer(builds_for(request.user), many=True).data)


class Studies(StaffView):
    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your studies, newest first. An admin gets everyone's."""
        studies = Study.objects.managed_by(request.user).order_by("-id")
        return Response(StudySerializer(studies, many=True).data)

    @extend_schema(request=StudySerializer, responses={201: StudySerializer})
    def post(self, request: Request) -> Response:
        """Create a draft on the newest builds."""
        settings = validated(StudySerializer, request.data)
        builds = choose_builds(settings.pop("models", []), request.user)
        study = create_study(builds=builds, owner=request.user, **settings)
        return Response(StudySerializer(study).data, status=201)


class OneStudy(StaffView):
    @extend_schema(responses=StudySerializer)
    def get(self, request: Request, slug: str) -> Response:
        """A study's settings."""
        return Response(StudySerializer(self.study()).data)


class StudyStatus(StaffView):
    @extend_schema(request=StatusChangeSerializer, responses=StudySerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Open, pause or close a study. Closing is final."""
        study = self.study()
        set_status(study, validated(StatusChangeSerializer, request.data)["status"])
        return Response(StudySerializer(study).data)


class Quality(StaffView):
    @extend_schema(responses=QualitySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The quality measures of every participant who has not withdrawn."""
        from labelling.results.quality import participant_quality

        return Response(QualitySerializer(participant_quality(self.study()), many=True).data)


class Exclusion(StaffView):
    @extend_schema(request=ExclusionSerializer, responses=ExclusionSerializer)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Keep a participant out of the scores, or count them again."""
        participant = get_object_or_404(self.study().participants, id=id)
        given = validated(ExclusionSerializer, request.data)
        set_exclusion(participant, given["reason"])
        return Response(given)


urlpatterns = [
    path("models/", Models.as_view()),
    path("studies/", Studies.as_view()),
    path("studies/<slug:slug>/", OneStudy.as_view()),
    path("studies/<slug:slug>/status/", StudyStatus.as_view()),
    path("studies/<slug:slug>/quality/", Quality.as_view()),
    path("studies/<slug:slug>/participants/<int:id>/exclusion/", Exclusion.as_view()),
]
