from django.urls import include, path, re_path
from django.views.generic import RedirectView

urlpatterns = [
    path("api/", include("labelling.api.urls")),
    re_path("^admin/", RedirectView.as_view(pattern_name="experimenters")),
    path("", include("frontend.urls")),
]
handler404 = "similarity_lab.health.not_found"
handler500 = "similarity_lab.health.server_error"
