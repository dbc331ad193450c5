from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from django.http import QueryDict
from rest_framework.serializers import Serializer

from models_catalog.errors import InputError

MOST_NAMED, LONGEST_NAME = 20, 60


def validated(serializer: type[Serializer], data: Mapping[str, Any] | list[Any]) -> dict[str, Any]:
    """A body may repeat read-only fields, but hold no unknown one. Links gather odd parameters."""
    form = serializer(data=data)
    if isinstance(data, Mapping) and not isinstance(data, QueryDict):
        unknown = [name[:LONGEST_NAME] for name in data if name not in form.fields]
        if unknown:
            raise InputError(" ".join(_refusal(name, form.fields) for name in unknown[:MOST_NAMED]))
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


def _refusal(name: str, known: Collection[str]) -> str:
    guesses = (f" Did you mean {guess!r}?" for guess in get_close_matches(name, known, n=1))
    return f"There is no field {name!r}.{''.join(guesses)}"
