"""The console's first page: the checklist and the studies."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.urls import path

from frontend.views.console.access import StaffRequest, show, staff_page
from labelling.models import Status, Study
from models_catalog.models import Build, Catalogue, Movie


@staff_page
def home(request: StaffRequest) -> HttpResponse:
    studies = Study.objects.managed_by(request.user)
    unused = Q(participants__origin="account", participants__consented_at=None)
    joined = Count("participants", filter=~unused & Q(participants__withdrawn_at=None))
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
