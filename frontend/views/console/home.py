"""The console's first page: the checklist and the studies."""

from django.db.models import Count, OuterRef
from django.http import HttpResponse
from django.urls import path

from frontend.views.console.access import StaffRequest, show, staff_page
from labelling.models import Participant, Status, Study
from models_catalog.models import Build, Catalogue, Movie


@staff_page
def home(request: StaffRequest) -> HttpResponse:
    studies = Study.objects.managed_by(request.user)
    people = Participant.objects.joined().filter(study=OuterRef("id")).values("study")
    joined = people.annotate(count=Count("id")).values("count")
    real = studies.filter(simulated=False)
    return show(
        request,
        "home",
        studies=studies.annotate(joined=joined).select_related("owner").order_by("-id"),
        done={
            "movies": Catalogue.objects.exists(),
            "metadata": Movie.objects.exclude(plot="").exists(),
            "models": Build.objects.usable().exists(),
            "study": real.exists(),
            "open": real.exclude(status=Status.DRAFT).exists(),
        },
        draft=real.filter(status=Status.DRAFT).last(),
    )


urlpatterns = [path("", home, name="console")]
