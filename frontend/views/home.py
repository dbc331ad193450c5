from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from labelling.models import Status, Study


def home(request: HttpRequest) -> HttpResponse:
    studies = Study.objects.filter(
        listed=True, status=Status.OPEN, simulated=False, concluded_at=None
    )
    return render(request, "frontend/home.html", {"studies": studies.order_by("-created_at")})


urlpatterns = [path("", home, name="home")]
