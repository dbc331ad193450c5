"""Every API error has one shape: {"detail": a sentence, "code": a word for programs}."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from labelling.errors import Conflict, TooManyAttempts
from models_catalog.errors import InputError


class ErrorSerializer(serializers.Serializer):
    detail = serializers.CharField()
    code = serializers.CharField()


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error), "code": error.code}, status=409)
    if isinstance(error, TooManyAttempts):
        wait = {"Retry-After": str(error.seconds)}
        return Response({"detail": str(error), "code": "throttled"}, status=429, headers=wait)
    if isinstance(error, InputError):
        return Response({"detail": str(error), "code": "invalid"}, status=400)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply.", "code": "invalid"}, status=400)
    if isinstance(error, ValidationError):
        return Response({"detail": _sentence(error.detail), "code": "invalid"}, status=400)
    response = exception_handler(error, context)
    if response is not None:
        response.data["code"] = response.data["detail"].code
    return response


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(
            _sentence(problem) if field == "non_field_errors" else f"{field}: {_sentence(problem)}"
            for field, problem in detail.items()
        )
    return " ".join(map(_sentence, detail)) if isinstance(detail, list) else str(detail)
