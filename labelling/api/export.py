"""Downloading a study's export."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import FileResponse, HttpResponse
from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated, NotFound
from rest_framework.request import Request

from labelling.api.errors import ErrorSerializer
from labelling.api.staff import StaffView
from labelling.api.validation import validated
from labelling.judges.pairs import FILE_NAME, pairs_csv
from labelling.results.export.contents import FORMATS, PARTS, Contents, split_names

BLOCK_BYTES = 256 * 1024
ERRORS = dict.fromkeys([400, 401, 403, 404], ErrorSerializer)


class FileOptions(serializers.Serializer):
    tmdb_lists = serializers.BooleanField(
        default=False, help_text="Include the ranks and runs of TMDb's models."
    )


class BundleOptions(FileOptions):
    only = serializers.CharField(default="", help_text=f"Comma-separated: {', '.join(PARTS)}.")
    format = serializers.CharField(
        default="",
        help_text=f"Comma-separated: {', '.join(FORMATS)}. Without `only`, just the tables.",
    )


class DownloadView(StaffView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Only errors are rendered, so neither `Accept` nor our `format` may refuse a request.
        return super().perform_content_negotiation(request, force=True)

    def handle_exception(self, error: Exception) -> Any:
        # The console links here, and a person who follows a link has no use for JSON.
        from_link = "text/html" in self.request.headers.get("Accept", "")
        if from_link and isinstance(error, NotAuthenticated):
            return redirect_to_login(reverse("export", args=[self.kwargs["slug"]]))
        return super().handle_exception(error)

    def send(self, contents: Contents, single: str | None = None) -> FileResponse:
        from labelling.results.export.download import prepare_download

        file, name = prepare_download(contents, single)
        headers = {"Cache-Control": "no-store"}
        response = FileResponse(file, as_attachment=True, filename=name, headers=headers)
        response.block_size = BLOCK_BYTES
        return response


class Bundle(DownloadView):
    @extend_schema(
        operation_id="studies_export",
        parameters=[BundleOptions],
        responses={(200, "application/zip"): OpenApiResponse(OpenApiTypes.BINARY), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        """The study's answers, report and data card, from one moment, as a zip."""
        study, query = self.study(), validated(BundleOptions, request.query_params)
        contents = Contents.of(study, query["tmdb_lists"])
        return self.send(contents.choose(split_names(query["only"]), split_names(query["format"])))


class BundleFile(DownloadView):
    @extend_schema(
        operation_id="studies_export_file",
        parameters=[FileOptions],
        responses={(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY), **ERRORS},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """One file of the bundle, by its path there, such as `labels.csv` or `trec/qrels.txt`."""
        study, query = self.study(), validated(FileOptions, request.query_params)
        contents = Contents.of(study, query["tmdb_lists"])
        if name not in contents:
            raise NotFound(f"This export has no file named {name!r}.")
        return self.send(contents, name)


class PrivateText(DownloadView):
    @extend_schema(
        operation_id="studies_private_text",
        responses={(200, "text/csv"): OpenApiResponse(OpenApiTypes.BINARY), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Comments, exclusion reasons, imported names and consent texts. Not for publishing."""
        from labelling.results.export.private import private_csv

        study = self.study()
        return _attached(private_csv(study), f"{study.slug}-private.csv")


class PairOptions(serializers.Serializer):
    movies = serializers.IntegerField(
        min_value=1, default=None, allow_null=True, help_text="Only this many, the best known."
    )


class PairsToJudge(DownloadView):
    @extend_schema(
        operation_id="studies_pairs_to_judge",
        parameters=[PairOptions],
        responses={(200, "text/csv"): OpenApiResponse(OpenApiTypes.BINARY), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Every pooled pair, blind, with an empty `answer` for a machine judge to fill in."""
        study, query = self.study(), validated(PairOptions, request.query_params)
        return _attached(pairs_csv(study, query["movies"]), f"{study.slug}-{FILE_NAME}")


def _attached(table: bytes, name: str) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(table, content_type="text/csv", headers=headers)


urlpatterns = [
    path(f"studies/<slug:slug>/{FILE_NAME}", PairsToJudge.as_view(), name="pairs-to-judge"),
    path("studies/<slug:slug>/private.csv", PrivateText.as_view(), name="private-text"),
    path("studies/<slug:slug>/export/", Bundle.as_view(), name="export-bundle"),
    path("studies/<slug:slug>/export/<path:name>", BundleFile.as_view(), name="export-file"),
]
