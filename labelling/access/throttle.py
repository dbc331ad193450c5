"""Rate limits on joining and signing in that keep no addresses."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from labelling.errors import TooManyAttempts
from labelling.models import Attempts

WINDOW_SECONDS = 600
# Far above a lecture hall behind one address.
JOINS = 1000
SIGN_INS = 1000
WRONG_PASSWORDS = 10


def throttle_join(request: HttpRequest) -> None:
    _count("join", _address(request), JOINS)


@contextmanager
def throttled_sign_in(request: HttpRequest, username: str) -> Iterator[None]:
    """Around a check of the password, which raises if it is wrong."""
    _count("sign-in", _address(request), SIGN_INS)
    # With the address in the key, nobody can lock someone else out from afar.
    who = f"{_address(request)} {username.strip().lower()}"
    # Counted first and taken back, so that guesses sent all at once cannot outrun the limit.
    guesses = _count("username", who, WRONG_PASSWORDS)
    yield
    guesses.update(count=F("count") - 1)


def _address(request: HttpRequest) -> str:
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    # Only the last entry is the proxy's own word.
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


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
