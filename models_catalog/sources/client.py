"""Polite HTTP from many threads: one pace, bounded retries, and no key in any message."""

import json
import logging
import random
import re
import threading
import time
from contextlib import suppress
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from models_catalog.errors import InputError

CONNECTIONS = 16
ATTEMPTS = 5
# All in seconds.
TIMEOUT = 15
FIRST_BACKOFF = 0.5
LONGEST_WAIT = 120

Json = dict[str, Any]


class Failed(Exception):
    """This movie could not be fetched now. The next run tries it again."""


class Unreachable(Failed):
    """The service gave no answer at all, however often it was asked."""


class Paused(Exception):
    """The service wants no more requests for now. The message says when to come back."""


def require_key(variable: str, value: str, where: str) -> str:
    key = value.strip()
    if not key:
        raise InputError(f"{variable} is not set. Get one at {where}.")
    if not re.fullmatch(r"[!-~]+", key):
        raise InputError(f"{variable} holds spaces or odd characters. Copy it again from {where}.")
    return key


class Client:
    def __init__(self, service: str, base_url: str, per_second: float) -> None:
        self.service, self._base_url = service, base_url.rstrip("/")
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(pool_maxsize=CONNECTIONS))
        self._interval = 1 / per_second
        self._next_turn = self._held_until = 0.0
        self._queue, self._stopped = threading.Lock(), threading.Event()

    def stop(self) -> None:
        """Send nothing more. Requests already under way finish."""
        self._stopped.set()

    def get(self, path: str, **params: str | int) -> tuple[int, Json]:
        return self.send("GET", path, params=params, timeout=TIMEOUT)

    def send(self, method: str, path: str, **options: Any) -> tuple[int, Json]:
        """The status and body of the first answer that asking again would not change."""
        for attempt in range(ATTEMPTS):
            self._take_turn()
            backoff = FIRST_BACKOFF * 2**attempt * random.uniform(0.5, 1)
            try:
                response = self.session.request(method, self._base_url + path, **options)
            except requests.RequestException as error:
                # Only the kind is kept: the text holds the URL, and so the key.
                cause = type(error).__name__
            else:
                status, body = response.status_code, _parse(response.content)
                if not self.is_passing(status, body):
                    return status, body
                cause = f"HTTP {status}"
                if status == 429 or "Retry-After" in response.headers:
                    self._hold_everyone(_retry_after(response) or backoff)
                    continue
            if attempt < ATTEMPTS - 1:
                self._stopped.wait(backoff)
        raise Unreachable(cause)

    def is_passing(self, status: int, body: Json) -> bool:
        return status == 429 or status >= 500

    def _take_turn(self) -> None:
        with self._queue:
            while not self._stopped.is_set():
                now = time.monotonic()
                if (delay := max(self._next_turn, self._held_until) - now) <= 0:
                    # Waking a little late does not push the later turns back.
                    self._next_turn = max(self._next_turn + self._interval, now)
                    return
                self._stopped.wait(delay)
        raise Failed("stopped")

    def _hold_everyone(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            raise Paused(f"{self.service} asks for a break of {seconds / 60:.0f} minutes.")
        self._held_until = max(self._held_until, time.monotonic() + seconds)


def _parse(content: bytes) -> Json:
    """The body, or an empty one if it is no JSON object."""
    with suppress(ValueError):
        # OMDb leaves control characters unescaped.
        if isinstance(body := json.loads(content, strict=False), dict):
            return body
    return {}


def _retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return 0


def _hide_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"(api_?key=)[^&\s]+", r"\1…", record.getMessage()), ()
    return True


# urllib3 logs whole URLs.
for _name in ("urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_hide_keys)
