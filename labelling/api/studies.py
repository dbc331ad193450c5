"""The experimenters' API for their studies."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.access.ownership import builds_for
from labelling.analysis.report.quality import Quality, participant_quality
from labelling.api.serializers import MAX_ID
from labelling.api.staff import StaffView
from labelling.api.validation import validated
from labelling.labels.loading import load_labels
from labelling.models import Status, Study
from labelling.studies import exclusions
from labelling.studies.creating import HISTORY, INTERNAL, MAX_MODELS, choose_builds, create_study
from labelling.studies.life_cycle import set_status
from labelling.studies.movie_set import checked_movie_set, public_movie_set
from models_catalog.models import Build


class PopulationField(serializers.IntegerField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return None if data == "all" else super().run_validation(data)


@extend_schema_field(resolve_type_hint(int | str))
class PublicIdField(serializers.CharField):
    """A MovieLens id, or the text of an owner's."""


class StudySerializer(serializers.ModelSerializer):
    models = serializers.ListField(
        child=serializers.SlugField(),
        required=False,
        max_length=MAX_MODELS,
        help_text="By default, those of the paper's models that are built.",
    )
    fixed_movies = serializers.ListField(child=PublicIdField(max_length=200), required=False)
    among = PopulationField(
        required=False, allow_null=True, help_text='How many of the best-known items, or "all".'
    )
    assist_kind = serializers.SerializerMethodField(
        help_text="What `assist` turned out to name: judge, model or study."
    )

    class Meta:
        model = Study
        exclude = INTERNAL
        read_only_fields = HISTORY

    def get_assist_kind(self, study: Study) -> str | None:
        return study.machines.filter(name=study.assist).values_list("kind", flat=True).first()

    def validate_fixed_movies(self, ids: list[str]) -> list[int]:
        return checked_movie_set(ids)

    def to_representation(self, study: Study) -> dict[str, Any]:
        named = {"models": study.model_names, "fixed_movies": public_movie_set(study)}
        return super().to_representation(study) | named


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


class RulingSerializer(serializers.Serializer):
    participants = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID),
        max_length=exclusions.MAX_AT_ONCE,
        help_text="Ids, as the quality measures give them.",
    )
    action = serializers.ChoiceField(
        ["exclude", "admit"], help_text="Admitting also counts what the screening set aside."
    )
    reason = serializers.CharField(max_length=300, default="", help_text="Needed to exclude.")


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
        builds = choose_builds(settings.pop("models", []), request.user, settings.get("challenger"))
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


class Qualities(StaffView):
    @extend_schema(responses={200: resolve_type_hint(list[Quality])})
    def get(self, request: Request, slug: str) -> Response:
        """The quality measures of every participant who has not withdrawn."""
        return Response(participant_quality(load_labels(self.study())))


class Exclusion(StaffView):
    @extend_schema(request=ExclusionSerializer, responses=ExclusionSerializer)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Keep a participant out of the scores, or count them again."""
        study = self.study()
        get_object_or_404(study.participants, id=id)
        given = validated(ExclusionSerializer, request.data)
        if given["reason"]:
            exclusions.exclude(study, [id], given["reason"])
        else:
            exclusions.admit(study, [id], despite_screening=False)
        return Response(given)


class Rulings(StaffView):
    @extend_schema(request=RulingSerializer, responses=RulingSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Exclude or admit many participants: all of them, or none."""
        study, given = self.study(), validated(RulingSerializer, request.data)
        if given["action"] == "exclude":
            exclusions.exclude(study, given["participants"], given["reason"])
        else:
            exclusions.admit(study, given["participants"], despite_screening=True)
        return Response(given)


urlpatterns = [
    path("models/", Models.as_view()),
    path("studies/", Studies.as_view()),
    path("studies/<slug:slug>/", OneStudy.as_view()),
    path("studies/<slug:slug>/status/", StudyStatus.as_view()),
    path("studies/<slug:slug>/quality/", Qualities.as_view()),
    path("studies/<slug:slug>/participants/<int:id>/exclusion/", Exclusion.as_view()),
    path("studies/<slug:slug>/exclusions/", Rulings.as_view()),
]
