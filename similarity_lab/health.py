"""Saying whether the site can serve, and why not."""

import errno
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import page_not_found

from models_catalog.models import Catalogue
from similarity_lab.middleware import Handler

DISK_FULL = "The server's disk is full, so nothing was saved. Please try again later."
NO_DATABASE = "The database is not available just now. Please try again in a moment."
UNEXPECTED = "Something went wrong on our side. Please try again in a moment."


def healthz(get_response: Handler) -> Handler:
    """Answer before the host and the scheme are checked, as probes come by IP address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        Catalogue.objects.exists()
        return JsonResponse({"status": "ok"})

    return middleware


def server_error(request: HttpRequest) -> HttpResponse:
    """Tell an outage, which is worth retrying, from a fault. Needs no database."""
    error = sys.exception()
    if _is_disk_full(error):
        status, code, detail = 507, "disk_full", DISK_FULL
    elif isinstance(error, OperationalError | InterfaceError):
        status, code, detail = 503, "unavailable", NO_DATABASE
    else:
        status, code, detail = 500, "error", UNEXPECTED
    if request.path.startswith(("/api/", "/healthz")):
        return JsonResponse({"detail": detail, "code": code}, status=status)
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"detail": "There is no such endpoint.", "code": "not_found"}, status=404
        )
    return page_not_found(request, exception)


def _is_disk_full(error: BaseException | None) -> bool:
    cause = error and error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == "53100"
    )
