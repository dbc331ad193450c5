"""Rate limits on joining and signing in that keep no addresses."""

import logging
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from labelling.errors import TooManyAttempts
from labelling.models import Attempts

WINDOW_SECONDS = 600
# Far above a lecture hall behind one address.
JOINS = 1000
SIGN_INS = 1000
WRONG_PASSWORDS = 10
KNOWN_BROWSER = f"{settings.SESSION_COOKIE_NAME}-known"
KNOWN_SECONDS = 365 * 24 * 3600

logger = logging.getLogger(__name__)


def throttle_join(request: HttpRequest) -> None:
    _count("join", _address(request), JOINS)


@contextmanager
def throttled_sign_in(request: HttpRequest, username: str) -> Iterator[None]:
    """Around a check of the password, which raises if it is wrong."""
    # A browser that has signed in before is counted alone, whoever shares its address.
    visitor = request.get_signed_cookie(KNOWN_BROWSER, "", username, KNOWN_SECONDS)
    visitor = visitor or _address(request)
    _count("sign-in", visitor, SIGN_INS)
    # With the visitor in the key, nobody can lock someone else out from afar.
    who = f"{visitor} {username.strip().lower()}"
    # Counted first and taken back, so that guesses sent all at once cannot outrun the limit.
    guesses = _count("username", who, WRONG_PASSWORDS)
    yield
    guesses.update(count=F("count") - 1)


def remember_browser(response: HttpResponse, username: str) -> None:
    response.set_signed_cookie(
        KNOWN_BROWSER,
        secrets.token_hex(16),
        salt=username,
        max_age=KNOWN_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _address(request: HttpRequest) -> str:
    if settings.BEHIND_PROXY:
        # Only the last entry is the proxy's own word.
        entry = request.headers.get("X-Forwarded-For", "").rpartition(",")[2]
        if forwarded := _network(entry.strip()):
            return forwarded
        _warn_of_shared_limits()
    return _network(request.META.get("REMOTE_ADDR", ""))


def _network(address: str) -> str:
    """Without what a visitor can vary at will: the port, and the lower half of an IPv6 address."""
    with_port = re.fullmatch(r"\[(.*)\](?::\d+)?|([\d.]+):\d+", address)
    try:
        ip = ip_address(with_port[1] or with_port[2] if with_port else address)
    except ValueError:
        return ""
    if isinstance(ip, IPv6Address):
        return str(ip.ipv4_mapped or IPv6Network((int(ip), 64), strict=False))
    return str(ip)


@cache
def _warn_of_shared_limits() -> None:
    logger.warning("The proxy sends no address in X-Forwarded-For, so visitors share rate limits.")


def _count(action: str, who: str, limit: int) -> QuerySet[Attempts]:
    window, elapsed = divmod(int(time.time()), WINDOW_SECONDS)
    # Sixteen bits of a keyed hash: 65,000 addresses share each bucket, so it names none of them.
    bucket = f"{action}:{salted_hmac(str(window), who, algorithm='sha256').hexdigest()[:4]}"
    row = Attempts.objects.filter(window=window, bucket=bucket)
    with transaction.atomic():
        if Attempts.objects.get_or_create(window=window, bucket=bucket)[1]:
            Attempts.objects.filter(window__lt=window).delete()
        if not row.filter(count__lt=limit).update(count=F("count") + 1):
            raise TooManyAttempts(WINDOW_SECONDS - elapsed)
    return row
