from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from models_catalog.jobs.uploads import MAX_UPLOAD_BYTES

Handler = Callable[[HttpRequest], HttpResponse]
# Room for a form's other fields, and all that someone who is not staff may send.
FORM_BYTES = 1024**2


def limit_uploads(get_response: Handler) -> Handler:
    """Refuse by the stated length, before the CSRF check would copy the whole body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if request.content_type == "multipart/form-data" and length.isdecimal():
            limit = MAX_UPLOAD_BYTES if request.user.is_staff else 0
            if int(length) > limit + FORM_BYTES:
                return render(
                    request, "frontend/console/too_large.html", {"limit": limit}, status=413
                )
        return get_response(request)

    return middleware
