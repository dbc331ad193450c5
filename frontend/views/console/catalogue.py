"""The admins' page for movies, metadata and the outside services."""

from datetime import timedelta

from django import forms
from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpResponse
from django.urls import path
from django.utils import timezone

from frontend.views.console.access import StaffRequest, action, admin_page, launch, show, submitted
from frontend.views.console.once import once
from labelling.models import Study
from labelling.studies.purge import purge_tmdb
from models_catalog.jobs import kinds
from models_catalog.jobs.control import CATALOGUE
from models_catalog.models import Movie, Source

# TMDb's terms allow six months.
TMDB_KEPT_FOR = timedelta(days=180)


@admin_page
def catalogue(request: StaffRequest) -> HttpResponse:
    from models_catalog.catalogue.download import RELEASES
    from models_catalog.sources.tmdb_lists import tmdb_age

    fetched = tmdb_age()
    on_tmdb = Study.objects.managed_by(request.user).filter(pins__build__from_tmdb=True)
    return show(
        request,
        "catalogue",
        releases=RELEASES,
        counts=Movie.objects.aggregate(
            movies=Count("id"),
            plots=Count("id", filter=~Q(plot="")),
            posters=Count("id", filter=~Q(poster_url="")),
            from_tmdb=Count("id", filter=Q(from_tmdb=True)),
        ),
        has_token=bool(settings.TMDB_TOKEN),
        has_key=bool(settings.OMDB_KEY),
        tmdb_fetched=fetched,
        tmdb_due=fetched and fetched + TMDB_KEPT_FOR,
        tmdb_overdue=fetched and fetched + TMDB_KEPT_FOR < timezone.now(),
        on_tmdb=on_tmdb.distinct().order_by("slug"),
    )


@admin_page
@action("catalogue")
def download_release(request: StaffRequest) -> None:
    from models_catalog.catalogue.download import RELEASES

    known = forms.ChoiceField(choices=[(name, name) for name in RELEASES])
    release = submitted(request, release=known)["release"]
    launch(request, kinds.import_release, f"Import {release}", lock=CATALOGUE, release=release)


@admin_page
@action("catalogue")
@once()
def upload_release(request: StaffRequest) -> None:
    file = submitted(request, file=forms.FileField())["file"]
    launch(request, kinds.import_release, "Import MovieLens", lock=CATALOGUE, upload=file)


@admin_page
@action("catalogue")
@once()
def upload_metadata(request: StaffRequest) -> None:
    file = submitted(request, file=forms.FileField())["file"]
    launch(request, kinds.import_facts, "Import metadata", lock=CATALOGUE, upload=file)


@admin_page
@action("catalogue")
def enrich(request: StaffRequest) -> None:
    services = forms.ChoiceField(choices=[(s.value, s.label) for s in (Source.TMDB, Source.OMDB)])
    asked = submitted(request, source=services, refresh=forms.BooleanField(required=False))
    title = f"{'Refresh' if asked['refresh'] else 'Fetch'} from {Source(asked['source']).label}"
    launch(request, kinds.enrich, title, lock=CATALOGUE, **asked)


@admin_page
@action("catalogue")
def purge(request: StaffRequest) -> None:
    submitted(request, confirmation=forms.BooleanField())
    launch(request, purge_tmdb, "Purge TMDb's data", lock=CATALOGUE)


urlpatterns = [
    path("catalogue/", catalogue, name="catalogue"),
    path("catalogue/download/", download_release, name="download-release"),
    path("catalogue/upload/", upload_release, name="upload-release"),
    path("catalogue/metadata/", upload_metadata, name="upload-metadata"),
    path("catalogue/enrich/", enrich, name="enrich"),
    path("catalogue/purge/", purge, name="purge"),
]
