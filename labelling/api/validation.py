from collections.abc import Mapping
from typing import Any

from rest_framework.serializers import Serializer


def validated(serializer: type[Serializer], data: Mapping[str, Any] | list[Any]) -> dict[str, Any]:
    form = serializer(data=data)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)
