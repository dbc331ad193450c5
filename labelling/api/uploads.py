"""Uploading files, and following the jobs that import them."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import BasePermission, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from labelling.api.staff import StaffView
from labelling.api.validation import validated
from labelling.studies.uploads import start_catalogue_upload, start_label_upload, start_model_upload
from models_catalog.catalogue.own.options import Options, split_headings
from models_catalog.encoding import checked_encoding
from models_catalog.jobs.control import rescue_jobs
from models_catalog.jobs.drafts import store_draft
from models_catalog.models import Interactions, Job


class JobSerializer(serializers.ModelSerializer):
    finished = serializers.SerializerMethodField()
    message = serializers.SerializerMethodField(
        help_text="What it is doing or waiting for, and then its summary or its error."
    )

    class Meta:
        model = Job
        fields = ["id", "title", "state", "finished", "message"]

    def get_finished(self, job: Job) -> bool:
        return not job.is_active

    def get_message(self, job: Job) -> str:
        return job.activity if job.is_active else job.message


@extend_schema_field(OpenApiTypes.BINARY)
class FileField(serializers.FileField):
    pass


class UploadSerializer(serializers.Serializer):
    file = FileField()
    encoding = serializers.CharField(
        default="", allow_blank=True, help_text="Such as mac-roman. By default it is found."
    )


class HeadingsField(serializers.CharField):
    def to_internal_value(self, data: Any) -> Any:
        return split_headings(super().to_internal_value(data))


def _column(meaning: str) -> serializers.CharField:
    return serializers.CharField(required=False, help_text=f"The column of {meaning}.")


def _columns(meaning: str) -> HeadingsField:
    return HeadingsField(required=False, help_text=f"The columns {meaning}, joined by commas.")


class CatalogueUploadSerializer(UploadSerializer):
    """Obvious columns are found by name. Give none to leave one out."""

    interactions = FileField(required=False, help_text="A table of users and items.")
    images = FileField(required=False, help_text="A zip of pictures.")
    id = _column("your ids")
    title = _column("titles")
    year = _column("years")
    image = _column("web addresses, or of files among the images")
    popularity = _column("a number that is higher for better-known items")
    text = _columns("that tfidf compares word by word")
    categories = _columns("that tfidf compares whole")
    show = _columns("that a card shows")
    user = _column("users, in the interactions")
    item = _column("items, in the interactions")
    value = _column("ratings or counts, in the interactions")
    kind = serializers.ChoiceField(Interactions.values, required=False)
    noun = serializers.CharField(required=False, help_text="What one item is called.")
    plural = serializers.CharField(required=False)
    creator = serializers.CharField(required=False, help_text="Whom pages and exports credit.")
    licence = serializers.CharField(required=False)
    replace = serializers.BooleanField(
        default=False, help_text="Delete the earlier items and all models first."
    )


class ModelUploadSerializer(UploadSerializer):
    name = serializers.SlugField(max_length=50)
    ids = FileField(required=False, help_text="For an .npy file: each row's id, one a line.")


class LabelUploadSerializer(UploadSerializer):
    sampling = serializers.ChoiceField(
        ["unknown", "uniform"],
        default="unknown",
        help_text="Uniform declares that every pair in the study's lists had the same chance.",
    )


class UploadView(StaffView):
    """Takes a form with a file, and replies with the job that imports it."""

    parser_classes = [MultiPartParser]

    @property
    def owner(self) -> User:
        return cast(User, self.request.user)

    def given(self, serializer: type[UploadSerializer]) -> dict[str, Any]:
        # As a plain dictionary, so that a misspelt field is refused.
        return validated(serializer, dict(self.request.data.items()))

    def accepted(self, job: Job) -> Response:
        location = {"Location": reverse("api-job", args=[job.id])}
        return Response(JobSerializer(job).data, status=202, headers=location)


class IsAdmin(BasePermission):
    message = "Only an admin can do this."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_superuser


class CatalogueUpload(UploadView):
    permission_classes = [IsAdminUser, IsAdmin]

    @extend_schema(request=CatalogueUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """For admins: import or update items of your own, and build their models."""
        given = self.given(CatalogueUploadSerializer)
        encoding = given.pop("encoding")
        # Before the files are kept, so that a refusal leaves nothing behind.
        checked_encoding(encoding)
        optional = {role: given.pop(role, None) for role in ("interactions", "images")}
        draft = store_draft({"items": given.pop("file"), **optional})
        job = start_catalogue_upload(
            draft, Options(**given), owner=self.owner, page=reverse("catalogue"), encoding=encoding
        )
        return self.accepted(job)


class ModelUpload(UploadView):
    @extend_schema(request=ModelUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Add a model, or a new build of one of yours, from a file."""
        given = self.given(ModelUploadSerializer)
        return self.accepted(start_model_upload(**given, owner=self.owner, page=reverse("models")))


class LabelUpload(UploadView):
    @extend_schema(request=LabelUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add answers that were collected elsewhere. Safe to repeat."""
        study, given = self.study(), self.given(LabelUploadSerializer)
        given["uniform"] = given.pop("sampling") == "uniform"
        page = reverse("console-study", args=[slug])
        return self.accepted(start_label_upload(study, **given, owner=self.owner, page=page))


class OneJob(StaffView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A job of yours. Ask again until it is finished."""
        rescue_jobs()
        job = get_object_or_404(Job.objects.visible_to(request.user), id=id)
        return Response(JobSerializer(job).data, headers={"Cache-Control": "no-store"})


urlpatterns = [
    path("catalogue/upload/", CatalogueUpload.as_view()),
    path("models/upload/", ModelUpload.as_view()),
    path("studies/<slug:slug>/labels/", LabelUpload.as_view()),
    path("jobs/<int:id>/", OneJob.as_view(), name="api-job"),
]
