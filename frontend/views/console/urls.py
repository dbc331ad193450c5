from django.urls import include, path

PAGES = [
    "home",
    "catalogue",
    "own_catalogue",
    "models",
    "study",
    "study_settings",
    "forecasts",
    "judges",
    "participants",
    "payments",
    "scoreboard",
    "export",
    "evaluation",
    "jobs",
    "account",
    "experimenters",
]

urlpatterns = [path("console/", include(f"frontend.views.console.{page}")) for page in PAGES]
