"""The experimenters' API for planning a study's size and cost."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.analysis.plan import DESIGN
from labelling.api.staff import StaffView
from labelling.api.studies import StudySerializer
from labelling.api.validation import validated
from labelling.models import Study
from labelling.studies import forecasts, planning
from labelling.studies.creating import choose_builds
from models_catalog.jobs.control import cancel_job
from models_catalog.models import Job, JobState


class ForecastRequestSerializer(StudySerializer):
    gap = serializers.FloatField(
        default=planning.GAP,
        help_text="In points, by which the challenger, or else the first model, leads the others.",
    )
    power = serializers.FloatField(default=planning.POWER, min_value=0.5, max_value=0.99)
    hourly_rate = serializers.FloatField(
        required=False, min_value=0, max_value=forecasts.HIGHEST_RATE
    )
    like = serializers.SlugField(required=False, help_text="A pilot, for its variances and pace.")
    compare = serializers.BooleanField(default=False, help_text="Also size the paper's design.")

    class Meta:
        model = Study
        fields = [
            *("models", *DESIGN, "fixed_movies", "task_quota"),
            *("gap", "power", "hourly_rate", "like", "compare"),
        ]


class ForecastSerializer(serializers.ModelSerializer):
    detail = serializers.SerializerMethodField(help_text="What it is doing, or why it failed.")
    result = serializers.SerializerMethodField(help_text="As from `simulate --solve --json`.")

    class Meta:
        model = Job
        fields = ["id", "state", "detail", "result"]

    def get_detail(self, job: Job) -> str:
        return job.activity if job.is_active else job.message * (job.state == JobState.FAILED)

    def get_result(self, job: Job) -> dict[str, Any] | None:
        result = forecasts.result_of(job)
        return dict(result) if result else None


class Forecasts(StaffView):
    @extend_schema(request=ForecastRequestSerializer, responses={202: ForecastSerializer})
    def post(self, request: Request) -> Response:
        """Start simulating a design, to find the size that detects a gap, and its cost."""
        given = validated(ForecastRequestSerializer, request.data)
        design = {name: given.pop(name) for name in [*DESIGN, "fixed_movies"] if name in given}
        builds = choose_builds(given.pop("models", []), request.user, design.get("challenger"))
        tasks = given.pop("task_quota", None)
        job = forecasts.start_forecast(request.user, builds, design, tasks=tasks, **given)
        return Response(ForecastSerializer(job).data, status=202)


class OneForecast(StaffView):
    @extend_schema(responses=ForecastSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Ask until `state` is neither `waiting` nor `running`."""
        job = get_object_or_404(forecasts.forecasts_of(request.user), id=id)
        return Response(ForecastSerializer(job).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Cancel it, unless it has ended."""
        cancel_job(get_object_or_404(forecasts.forecasts_of(request.user), id=id))
        return Response(status=204)


urlpatterns = [
    path("forecasts/", Forecasts.as_view()),
    path("forecasts/<int:id>/", OneForecast.as_view()),
]
