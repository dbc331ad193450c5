from django.urls import include, path

urlpatterns = [
    path("", include("frontend.views.home")),
    path("", include("frontend.views.images")),
    path("", include("frontend.views.play")),
    path("", include("frontend.views.account")),
    path("", include("frontend.views.ending")),
    path("", include("frontend.views.for_you")),
    path("", include("frontend.views.staff_sign_in")),
    path("", include("frontend.views.console.urls")),
    path("", include("frontend.views.api_docs")),
]
