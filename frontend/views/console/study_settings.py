"""Creating a study, and changing its settings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from frontend.views.console.access import StaffRequest, show, staff_page
from frontend.views.console.forecasts import ForecastForm
from frontend.views.console.study_form import StudyForm
from labelling.analysis.plan import DESIGN
from labelling.models import Study
from labelling.studies.creating import create_study, default_models, settings_of
from labelling.studies.plan import change_study
from models_catalog.errors import InputError


@staff_page
def study_settings(request: StaffRequest, study: Study | None = None) -> HttpResponse:
    if study:
        form = StudyForm(request.POST or None, instance=study, user=request.user)
    else:
        form = _new_form(request)
    if form.is_valid():
        try:
            if study:
                change_study(study, **form.choices_made())
            else:
                study = create_study(owner=request.user, **form.choices_made())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, " ".join(["Saved.", *form.movie_notes]))
            return redirect("console-study", study.slug)
    wishes = ForecastForm(user=request.user)
    return show(request, "study_settings", form=form, study=study, wishes=wishes, design=DESIGN)


def _new_form(request: StaffRequest) -> StudyForm:
    """`?like=SLUG` starts from that study's settings and models, and `?add=NAME` ticks one more."""
    draft, names = Study(), default_models()
    if like := request.GET.get("like"):
        earlier = get_object_or_404(Study.objects.managed_by(request.user), slug=like)
        draft, names = Study(**settings_of(earlier)), earlier.model_names
    names += request.GET.getlist("add")
    return StudyForm(request.POST or None, instance=draft, user=request.user, models=names)


urlpatterns = [
    path("new-study/", study_settings, name="new-study"),
    path("studies/<slug:slug>/settings/", study_settings, name="study-settings"),
]
