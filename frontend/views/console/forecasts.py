"""The forecast on the study form. It arrives in pieces, so that nothing typed is lost."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.power_curve import power_curves
from frontend.views.console.access import StaffRequest, staff_page
from frontend.views.console.study_form import StudyForm
from labelling.analysis.plan import DESIGN, FREE
from labelling.analysis.simulation.text import assumptions, budget_listing, outlooks_of
from labelling.models import Study
from labelling.studies import forecasts, planning
from models_catalog.errors import InputError
from models_catalog.models import Job, catalogue_noun

TEMPLATE = "frontend/console/forecast.html"


class ForecastForm(forms.Form):
    gap = forms.FloatField(
        label="Gap to detect, in points",
        help_text="The smallest lead in precision that would matter. With a margin, it may be 0.",
        initial=planning.GAP,
        min_value=0,
        max_value=planning.WIDEST_GAP,
    )
    power = forms.TypedChoiceField(
        label="Power",
        help_text="How often the study should come out right.",
        choices=[(power, f"{power:.0%}") for power in (planning.POWER, 0.9, 0.95)],
        coerce=float,
    )
    hourly_rate = forms.FloatField(
        label="Hourly rate",
        help_text="In any currency, with the platform's fee.",
        initial=12,
        required=False,
        min_value=0,
        max_value=forecasts.HIGHEST_RATE,
    )
    like = forms.ChoiceField(
        label="Variances and pace", help_text="After a pilot, plan from its own.", required=False
    )
    compare = forms.BooleanField(
        label="Compare with the paper's design",
        help_text="For a study that stops by itself. It takes longer to simulate.",
        required=False,
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        pilots = Study.objects.managed_by(user).exclude(plan_fixed_at=None).order_by("-id")
        like = self.fields["like"]
        assert isinstance(like, forms.ChoiceField)
        like.choices = [("", "Assumed"), *((pilot.slug, f"From {pilot}") for pilot in pilots)]
        # They stand inside the study's form, but must neither hold it up nor send it.
        for field in self.fields.values():
            field.widget.attrs["form"] = "forecasting"


class DesignForm(StudyForm):
    """The part of the study's form that a forecast needs, so the rest may be unfinished."""

    platform = None  # type: ignore[assignment]

    class Meta(StudyForm.Meta):
        fields = [*DESIGN, "task_quota"]


@staff_page
@require_POST
def start(request: StaffRequest) -> HttpResponse:
    study = DesignForm(request.POST, user=request.user)
    wishes = ForecastForm(request.POST, user=request.user)
    errors = [
        f"{field.label}: {error}" for field in [*study, *wishes] for error in field.errors
    ] + list(study.non_field_errors())
    if errors:
        return render(request, TEMPLATE, {"errors": errors}, status=400)
    given = study.cleaned_data
    design = {name: given[name] for name in DESIGN} | {"fixed_movies": given["movies"]}
    if design["choice"] == FREE and not study["among"].value():
        # Free choices hardly reach beyond the well-known movies that the simulator takes.
        del design["among"]
    try:
        job = forecasts.start_forecast(
            request.user, given["builds"], design, tasks=given["task_quota"], **wishes.cleaned_data
        )
    except InputError as error:
        return render(request, TEMPLATE, {"errors": [error]}, status=400)
    return _show(request, job)


@staff_page
def follow(request: StaffRequest, id: int) -> HttpResponse:
    return _show(request, get_object_or_404(forecasts.forecasts_of(request.user), id=id))


def _show(request: StaffRequest, job: Job) -> HttpResponse:
    context: dict[str, Any] = {"job": job}
    if result := forecasts.result_of(job):
        context |= {
            "result": result,
            "listing": budget_listing(result),
            "assumptions": assumptions(result, catalogue_noun()),
            "plot": power_curves(outlooks_of(result)),
            "no_paper": job.arguments["compare"] and not result["paper"],
        }
    return render(request, TEMPLATE, context)


urlpatterns = [
    path("forecasts/", start, name="forecasts"),
    path("forecasts/<int:id>/", follow, name="forecast"),
]
