"""The console's first page: the checklist and the studies."""

from django.http import HttpResponse
from django.urls import path

from frontend.views.console.access import StaffRequest, show, staff_page
from labelling.labels.loading import load_labels
from labelling.models import Status, Study
from labelling.studies.headcount import counted_ids
from models_catalog.models import Build, Catalogue, Movie


@staff_page
def home(request: StaffRequest) -> HttpResponse:
    studies = Study.objects.managed_by(request.user)
    real = studies.filter(simulated=False)
    return show(
        request,
        "home",
        studies=[
            (study, len(counted_ids(load_labels(study))), study.participants.joined().count())
            for study in studies.select_related("owner").order_by("-id")
        ],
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
