from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("s/<slug:slug>/", lambda request, slug: HttpResponse(), name="study")]
