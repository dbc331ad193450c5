from django.urls import include, path
from django.views.generic import RedirectView

from labelling import admin

urlpatterns = [
    path("api/", include("labelling.api.urls")),
    # Django's own sign-in page has no rate limit.
    path("admin/login/", RedirectView.as_view(pattern_name="staff-sign-in", query_string=True)),
    path("admin/", admin.site.urls),
    path("", include("frontend.urls")),
]
handler404 = "similarity_lab.health.not_found"
handler500 = "similarity_lab.health.server_error"
