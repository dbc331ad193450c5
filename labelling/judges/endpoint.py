"""Putting one pair to an OpenAI-compatible endpoint."""

import json
import re
from contextlib import suppress
from hashlib import sha256

from django.conf import settings

from models_catalog.errors import InputError
from models_catalog.sources.client import Client, Failed, require_key

PER_SECOND = 200
# A local model may have to work through the other requests first.
TIMEOUT = 120
WORDS = {"yes": 1.0, "true": 1.0, "similar": 1.0, "no": 0.0, "false": 0.0, "not similar": 0.0}
# Alone on the first line, perhaps after a label. A number in a sentence may be part of a title.
REPLY = re.compile(
    rf"""[\s{{*`"']*(?:[a-z ]+[*"]*:[\s*"]*)?(\d*\.?\d+|{"|".join(WORDS)})[ .!*`"'}}\r]*(?:\n|$)"""
)


class Endpoint(Client):
    def __init__(self, opening: list[dict[str, str]]) -> None:
        if not is_configured():
            raise InputError("No judge is set up. Set SIMLAB_JUDGE_URL and SIMLAB_JUDGE_MODEL.")
        super().__init__("The judge", settings.JUDGE_URL, PER_SECOND)
        self.model: str = settings.JUDGE_MODEL
        self.opening, self.prompt = opening, json.dumps(opening)
        if settings.JUDGE_KEY.strip():
            key = require_key("SIMLAB_JUDGE_KEY", settings.JUDGE_KEY, "the judge's provider")
            self.session.headers["Authorization"] = f"Bearer {key}"

    def key_of(self, question: str) -> str:
        return sha256(json.dumps([self.model, self.prompt, question]).encode()).hexdigest()

    def ask(self, question: str) -> float | None:
        """None if the reply is no answer. No error quotes a reply, which may repeat the key."""
        messages = [*self.opening, {"role": "user", "content": question}]
        request = {"model": self.model, "messages": messages}
        status, body = self.send("POST", "/chat/completions", json=request, timeout=TIMEOUT)
        if status in (401, 403):
            raise InputError(f"The judge refused access (HTTP {status}). Check SIMLAB_JUDGE_KEY.")
        if status == 404:
            raise InputError(
                "The judge knows no such address or model (HTTP 404). Check SIMLAB_JUDGE_MODEL, "
                "and SIMLAB_JUDGE_URL, which usually ends in /v1."
            )
        if status != 200:
            raise Failed(f"HTTP {status}")
        with suppress(AttributeError, LookupError, TypeError):
            return probability_in(body["choices"][0]["message"]["content"] or "")
        raise Failed("a reply of an unexpected shape")


def is_configured() -> bool:
    return bool(settings.JUDGE_URL and settings.JUDGE_MODEL)


def probability_in(reply: str) -> float | None:
    # Some models think aloud first.
    answer = reply.rpartition("</think>")[2][:200].lower().replace("_", " ")
    if not (found := REPLY.match(answer)):
        return None
    value = WORDS[found[1]] if found[1] in WORDS else float(found[1])
    return value if value <= 1 else None
