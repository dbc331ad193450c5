"""Building and uploading models, and comparing their lists."""

from collections import Counter

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from frontend.views.console.access import (
    StaffRequest,
    action,
    admin_page,
    job_options,
    launch,
    show,
    staff_page,
    submitted,
)
from frontend.views.console.once import once
from labelling.access.ownership import builds_for, may_remove, remove_build
from labelling.studies.movie_set import line_for
from labelling.studies.uploads import start_model_upload
from models_catalog.jobs import kinds
from models_catalog.jobs.control import CATALOGUE
from models_catalog.models import Build, Movie, movies_named
from models_catalog.search import MAX_SEARCH_LENGTH, search_movies
from models_catalog.similarity.builds import PAPER_MODELS, load_lists
from models_catalog.similarity.registry import computed_models


@staff_page
def models(request: StaffRequest) -> HttpResponse:
    return show(
        request,
        "models",
        builds={build: may_remove(request.user, build) for build in builds_for(request.user)},
        movies=Movie.objects.count(),
        computed={name: name in PAPER_MODELS for name in computed_models()},
    )


@admin_page
@action("models")
def build(request: StaffRequest) -> None:
    known = forms.MultipleChoiceField(choices=[(name, name) for name in computed_models()])
    names = submitted(request, models=known)["models"]
    launch(request, kinds.build, f"Build {', '.join(names)}"[:200], lock=CATALOGUE, names=names)


@staff_page
@action("models")
@once()
def upload(request: StaffRequest) -> None:
    given = submitted(
        request,
        name=forms.SlugField(max_length=50),
        file=forms.FileField(),
        ids=forms.FileField(required=False),
    )
    start_model_upload(**given, **job_options(request))


@staff_page
@action("models")
@once("That model is already removed.")
def remove(request: StaffRequest, id: int) -> None:
    build = get_object_or_404(Build.objects.visible_to(request.user), id=id)
    remove_build(request.user, build)
    earlier = Build.objects.visible_to(request.user).newest(build.name)
    back = f" New studies now get {earlier}." if earlier else ""
    messages.success(request, f"Removed {build}.{back}")


@staff_page
def compare(request: StaffRequest) -> HttpResponse:
    asked = request.GET.get("movie", "")
    if asked:
        movie = movies_named([asked]).get(asked)
    elif request.GET.get("q"):
        movie = next(iter(_search(request)), None)
    else:
        movie = Movie.objects.order_by("-rating_count", "id").first()
    lists = (
        {build: load_lists(build).of(movie.id) for build in builds_for(request.user)}
        if movie
        else {}
    )
    proposers = Counter(id for pairs in lists.values() for id, _ in pairs)
    movies = Movie.objects.in_bulk(proposers)
    columns = {
        build: [(movies[id], score, proposers[id]) for id, score in pairs]
        for build, pairs in lists.items()
    }
    return show(request, "compare", movie=movie, columns=columns)


@staff_page
def find_movies(request: StaffRequest) -> HttpResponse:
    found = [{"id": m.public_id, "name": str(m), "line": line_for(m)} for m in _search(request)]
    return JsonResponse({"results": found})


def _search(request: StaffRequest) -> list[Movie]:
    ids = search_movies(request.GET.get("q", "")[:MAX_SEARCH_LENGTH], limit=6)
    movies = Movie.objects.in_bulk(ids)
    return [movies[id] for id in ids]


urlpatterns = [
    path("models/", models, name="models"),
    path("models/build/", build, name="build-models"),
    path("models/upload/", upload, name="upload-model"),
    path("models/<int:id>/remove/", remove, name="remove-model"),
    path("models/compare/", compare, name="compare"),
    path("movies/", find_movies, name="find-movies"),
]
