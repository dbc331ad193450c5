from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from labelling.api.authentication import has_staff_token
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
            return _too_large("A request can be at most 1 MB.")
        is_api = request.path.startswith("/api/")
        may_upload = request.user.is_staff or (is_api and has_staff_token(request))
        limit = MAX_UPLOAD_BYTES if may_upload else 0
        if excess <= limit:
            return get_response(request)
        if is_api and may_upload:
            return _too_large(f"An upload can be at most {limit >> 20} MB. Try gzip or Parquet.")
        if is_api:
            return _too_large("Without an experimenter's valid token, the limit is 1 MB.")
        page = render(request, "frontend/console/too_large.html", {"limit": limit}, status=413)
        return _closing(page)

    return middleware


def _too_large(detail: str) -> HttpResponse:
    return _closing(JsonResponse({"detail": detail, "code": "too_large"}, status=413))


def _closing(refusal: HttpResponse) -> HttpResponse:
    # The server drops a connection with an unread body, and with it any request sent next.
    refusal["Connection"] = "close"
    return refusal
