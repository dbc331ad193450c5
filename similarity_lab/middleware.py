from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from models_catalog.jobs.uploads import MAX_UPLOAD_BYTES

Handler = Callable[[HttpRequest], HttpResponse]

MAX_BODY_BYTES = 1024**2
# Posters are the only thing that a page loads from elsewhere.
POLICY = (
    "default-src 'self'; img-src 'self' data: https: http:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def assume_https(get_response: Handler) -> Handler:
    """Trust the public address where a proxy does not name the scheme, or redirects would loop."""
    if not settings.BEHIND_PROXY:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def limit_bodies(get_response: Handler) -> Handler:
    """Refuse by the stated length, before anything reads the body into memory or onto disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = request.headers.get("Content-Length", "")
        excess = int(stated) - MAX_BODY_BYTES if stated.isdecimal() else 0
        if excess <= 0:
            return get_response(request)
        if request.content_type != "multipart/form-data":
            refusal = {"detail": "A request can be at most 1 MB.", "code": "too_large"}
            return _closing(JsonResponse(refusal, status=413))
        limit = MAX_UPLOAD_BYTES if request.user.is_staff else 0
        if excess <= limit:
            return get_response(request)
        page = render(request, "frontend/console/too_large.html", {"limit": limit}, status=413)
        return _closing(page)

    return middleware


def _closing(refusal: HttpResponse) -> HttpResponse:
    # The server drops a connection with an unread body, and with it any request sent next.
    refusal["Connection"] = "close"
    return refusal
