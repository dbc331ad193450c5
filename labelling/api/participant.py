from django.conf import settings
from django.shortcuts import get_object_or_404
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from labelling.access import sessions
from labelling.models import Participant, Study

SIGNED_OUT = {"detail": "Please sign in to this study first.", "code": "signed_out"}
NO_COOKIES = "This site needs cookies to keep you signed in. Please allow them, and reload."


class ParticipantView(APIView):
    """An endpoint for participants, who have a session but are not Django users."""

    authentication_classes = []
    permission_classes = []

    def perform_authentication(self, request: Request) -> None:
        # DRF checks CSRF only for Django users.
        try:
            SessionAuthentication().enforce_csrf(request)
        except PermissionDenied:
            if settings.CSRF_COOKIE_NAME not in request.COOKIES:
                raise PermissionDenied(NO_COOKIES) from None
            raise

    def study(self) -> Study:
        return get_object_or_404(Study, slug=self.kwargs["slug"])

    def participant(self) -> Participant:
        participant = sessions.current_participant(self.request, self.study())
        if participant is None:
            raise PermissionDenied(**SIGNED_OUT)
        return participant

    def participant_ids(self) -> list[int]:
        ids = sessions.participant_ids(self.request)
        if not ids:
            raise PermissionDenied(**SIGNED_OUT)
        return ids
