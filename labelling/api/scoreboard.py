from django.urls import path
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.analysis.report.shapes import Report
from labelling.api.errors import ErrorSerializer
from labelling.api.staff import StaffView


class ScoreboardView(StaffView):
    @extend_schema(
        operation_id="scoreboard",
        summary="A study's results",
        responses={200: resolve_type_hint(Report), 403: ErrorSerializer, 404: ErrorSerializer},
    )
    def get(self, request: Request, slug: str) -> Response:
        """The same as `report --json`. A large study's may be up to five seconds old."""
        from labelling.results.report import live_snapshot

        return Response(live_snapshot(self.study()).report, headers={"Cache-Control": "no-store"})


urlpatterns = [
    path("studies/<slug:slug>/scoreboard/", ScoreboardView.as_view(), name="api-scoreboard")
]
