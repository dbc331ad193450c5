from django.urls import include, path

urlpatterns = [
    path("", include("labelling.api.play")),
]
