"""Uploading items of one's own, previewing how they are read, and describing them."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path, reverse

from frontend.views.console.access import (
    StaffRequest,
    action,
    admin_page,
    job_options,
    show,
    submitted,
)
from frontend.views.console.once import once
from labelling.studies.uploads import start_catalogue_upload
from models_catalog.catalogue.own.options import NONE, WORDS, Files, Options, describe_catalogue
from models_catalog.encoding import reading_tables
from models_catalog.errors import InputError
from models_catalog.jobs.drafts import draft_files, store_draft
from models_catalog.models import Interactions


@admin_page
@action("catalogue")
def upload(request: StaffRequest) -> HttpResponse:
    from models_catalog.catalogue.own.importing import earlier_catalogue

    earlier_catalogue()
    optional = {role: forms.FileField(required=False) for role in ("interactions", "images")}
    draft = store_draft(submitted(request, items=forms.FileField(), **optional))
    return _to_preview(request, draft, {})


@admin_page
def preview(request: StaffRequest, draft: str) -> HttpResponse:
    try:
        with reading_tables(encoding := request.GET.get("encoding", "")) as remarks:
            context = _preview(draft_files(draft), _options(request.GET))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("catalogue")
    context |= {"encoding": encoding, "remarks": remarks}
    return show(request, "items", draft=draft, kinds=Interactions.values, **context)


@admin_page
@action("catalogue")
@once()
def store(request: StaffRequest, draft: str) -> HttpResponse | None:
    if "preview" in request.POST:
        return _to_preview(request, draft, asdict(_options(request.POST)))
    start_catalogue_upload(draft, _options(request.POST), **job_options(request))
    return None


@admin_page
@action("catalogue")
def describe(request: StaffRequest) -> None:
    describe_catalogue(**{word: request.POST.get(word, "") for word in WORDS})
    messages.success(request, "Saved.")


def _to_preview(request: StaffRequest, draft: str, options: dict[str, Any]) -> HttpResponse:
    given = options | {"encoding": request.POST.get("encoding", "").strip()}
    query = urlencode({name: value for name, value in given.items() if value}, True)
    return redirect(reverse("preview-items", args=[draft]) + f"?{query}" * bool(query))


def _options(sent: QueryDict) -> Options:
    given: dict[str, Any] = {}
    for name, default in asdict(Options()).items():
        values = [value.replace("\0", "") for value in sent.getlist(name)]
        if values and isinstance(default, list):
            given[name] = [value for value in values if value != NONE] or [NONE]
        elif values:
            given[name] = type(default)(values[-1])
    return Options(**given)


def _preview(files: Files, options: Options) -> dict[str, Any]:
    from models_catalog.catalogue.own import mapping
    from models_catalog.catalogue.own.items import first_items
    from models_catalog.catalogue.own.pictures import inline_picture

    choices, tables = [], []
    for file, roles in (
        (files.items, mapping.ITEM_ROLES),
        (files.interactions, mapping.INTERACTION_ROLES),
    ):
        if file:
            headings = mapping.read_headings(file, roles, options)
            options = mapping.find_columns(file, headings, roles, options)
            tables.append((file, headings, roles))
            choices += [(r, headings, getattr(options, r), r in mapping.SEVERAL) for r in roles]
    context = {"choices": choices, "options": options, "files": files}
    try:
        for table in tables:
            mapping.require_columns(*table, options)
        items = first_items(files.items, options, 1)
        for item in items:
            item.id, item.poster_url = 1, inline_picture(item, files.images)
    except InputError as error:
        return context | {"problem": str(error)}
    return context | {"items": items}


urlpatterns = [
    path("catalogue/items/", upload, name="upload-items"),
    path("catalogue/items/<slug:draft>/", preview, name="preview-items"),
    path("catalogue/items/<slug:draft>/import/", store, name="import-items"),
    path("catalogue/describe/", describe, name="describe-catalogue"),
]
