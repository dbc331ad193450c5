"""Cookies have names of this installation's own, and also answer to Django's plain names.

A browser sends the cookies of every port and parent domain together, so a plain name may hold
another site's value. API clients know only the plain names, as do the first release's sessions.
"""

from copy import copy

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from similarity_lab.middleware import Handler


def plain_names(get_response: Handler) -> Handler:
    session = settings.SESSION_COOKIE_NAME
    names = {session: "sessionid", settings.CSRF_COOKIE_NAME: "csrftoken"}

    def middleware(request: HttpRequest) -> HttpResponse:
        sent = request.COOKIES
        borrowed = {own: sent[plain] for own, plain in names.items() if plain in sent}
        request.COOKIES = borrowed | sent
        response = get_response(request)
        if session not in sent and session not in response.cookies:
            _keep_session(request, response)
        for own, plain in names.items():
            # A deletion is not passed on: the plain cookie may be another site's.
            if (cookie := response.cookies.get(own)) and cookie.value:
                response.cookies[plain] = twin = copy(cookie)
                twin.set(plain, cookie.value, cookie.coded_value)
        return response

    return middleware


def _keep_session(request: HttpRequest, response: HttpResponse) -> None:
    # Reading a session that is unknown here clears its key.
    if request.session.accessed and request.session.session_key:
        response.set_cookie(
            settings.SESSION_COOKIE_NAME,
            request.session.session_key,
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
