"""The OpenAPI schema, and a reference page written from it."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView

Schema = dict[str, Any]


def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/console/api_docs.html", _reference())


@cache
def _reference() -> dict[str, Any]:
    schema = SchemaGenerator().get_schema(public=True)
    operations = [
        {
            "method": method.upper(),
            "path": route,
            "audience": operation["tags"][0],
            "description": operation.get("description", ""),
            "query": _fields({"properties": _query(operation)}),
            "bodies": {
                "Request": _body(operation.get("requestBody", {})),
                **{status: _body(reply) for status, reply in operation["responses"].items()},
            },
        }
        for route, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = {name: (_fields(s), _kind(s)) for name, s in schema["components"]["schemas"].items()}
    return {"operations": sorted(operations, key=lambda o: o["audience"]), "shapes": shapes}


def _query(operation: Schema) -> Schema:
    query = [p for p in operation.get("parameters", []) if p["in"] == "query"]
    return {p["name"]: p["schema"] | {"description": p.get("description", "")} for p in query}


def _body(message: Schema) -> tuple[str, str] | None:
    for media_type, content in message.get("content", {}).items():
        return _kind(content["schema"]) if "json" in media_type else (media_type, "")
    return None


def _fields(shape: Schema) -> list[tuple[str, tuple[str, str], str]]:
    fields = shape.get("properties", {}).items()
    return [(name, _kind(field), field.get("description", "")) for name, field in fields]


def _kind(shape: Schema) -> tuple[str, str]:
    """A type in words, and the name of the shape that it links to."""
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        return name, name
    if parts := shape.get("allOf") or shape.get("oneOf"):
        text, link = _kind(parts[0])
    elif "items" in shape:
        text, link = _kind(shape["items"])
        text = f"list of {text}"
    else:
        text, link = " | ".join(map(str, shape.get("enum", [shape.get("type", "any")]))), ""
    return f"{text} or null" if shape.get("nullable") else text, link


urlpatterns = [
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/docs/", api_docs, name="api-docs"),
]
