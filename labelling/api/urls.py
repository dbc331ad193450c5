from django.urls import include, path

urlpatterns = [
    path("", include("labelling.api.play")),
    path("", include("labelling.api.taste")),
    path("", include("labelling.api.scoreboard")),
    path("", include("labelling.api.export")),
    path("", include("labelling.api.studies")),
    path("", include("labelling.api.forecasts")),
    path("", include("labelling.api.uploads")),
]
