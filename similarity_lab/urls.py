from django.contrib import admin
from django.urls import include, path

from similarity_lab.health import healthz

urlpatterns = [
    path("api/", include("labelling.api.urls")),
    path("healthz", healthz),
    path("admin/", admin.site.urls),
    path("", include("frontend.urls")),
]
