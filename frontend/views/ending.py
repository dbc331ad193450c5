"""The exit survey and the completion page."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from frontend.views.participant import participant_page, render_for
from labelling.for_you.access import tasks_under_way
from labelling.models import Participant, Study
from labelling.play import journey, rewards
from labelling.play.recruiting import completion_url
from labelling.studies.standing import Standing

LIKERT = list(enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1))
MAX_FREE_TEXT = 5000


class SurveyForm(forms.Form):
    """Every question is optional, as research ethics asks."""

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data, label_suffix="")
        for number, statement in enumerate(study.statements):
            self.fields[f"statement-{number}"] = forms.TypedChoiceField(
                label=statement,
                choices=LIKERT,
                coerce=int,
                required=False,
                widget=forms.RadioSelect,
            )
        if study.survey_question:
            self.fields["comment"] = forms.CharField(
                label=study.survey_question,
                max_length=MAX_FREE_TEXT,
                required=False,
                widget=forms.Textarea({"rows": 4}),
            )

    def answers(self) -> list[dict[str, Any]]:
        given = ((self.fields[name].label, answer) for name, answer in self.cleaned_data.items())
        return [{"question": question, "answer": answer} for question, answer in given if answer]


@participant_page
def survey(request: HttpRequest, participant: Participant) -> HttpResponse:
    study, standing = participant.study, journey.standing_of(participant)
    if participant.completed_at or not standing.work_done:
        return redirect("done", study.slug)
    form = SurveyForm(study, request.POST if request.method == "POST" else None)
    if form.is_valid():
        journey.complete(participant, form.answers())
        return redirect("done", study.slug)
    return render_for(request, participant, "survey", form=form, **_shared(participant, standing))


@participant_page
def done(request: HttpRequest, participant: Participant) -> HttpResponse:
    standing = journey.standing_of(participant)
    if standing.over and not standing.work_done:
        return render_for(request, participant, "short", standing=standing)
    if not (participant.completed_at and standing.work_done):
        return redirect(participant.study)
    return render_for(
        request,
        participant,
        "done",
        completion_url=completion_url(participant),
        score=rewards.score_of(participant),
        **_shared(participant, standing),
    )


def _shared(participant: Participant, standing: Standing) -> dict[str, Any]:
    unfinished = tasks_under_way(participant).select_related("movie")
    return {"standing": standing, "unfinished": unfinished}


urlpatterns = [
    path("s/<slug:slug>/survey/", survey, name="survey"),
    path("s/<slug:slug>/done/", done, name="done"),
]
