"""A participant's account: signing in and out, their data, and withdrawal."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.views.participant import participant_page, render_for, render_for_visitor, study_page
from labelling.access import sessions
from labelling.access.throttle import throttled_sign_in
from labelling.errors import TooManyAttempts
from labelling.models import Participant, Study
from labelling.play import privacy
from labelling.play.accounts import authenticate
from labelling.play.terms import deleted_and_kept
from models_catalog.errors import InputError


class SignInForm(forms.Form):
    username = forms.CharField(
        max_length=120,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        max_length=120, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


@study_page
def sign_in(request: HttpRequest, study: Study) -> HttpResponse:
    form, status = SignInForm(request.POST or None, label_suffix=""), 200
    if form.is_valid():
        try:
            with throttled_sign_in(request, form.cleaned_data["username"]):
                sessions.sign_in(request, authenticate(study, **form.cleaned_data))
            return redirect(study)
        except InputError as error:
            form.add_error(None, str(error))
            status = 429 if isinstance(error, TooManyAttempts) else 200
    page = render_for_visitor(request, study, "sign_in", form=form)
    page.status_code = status
    return page


@require_POST
@study_page
def sign_out(request: HttpRequest, study: Study) -> HttpResponse:
    sessions.sign_out(request, study)
    return redirect(study)


@participant_page
def account(request: HttpRequest, participant: Participant) -> HttpResponse:
    outcome = deleted_and_kept(bool(participant.platform_id))
    return render_for(request, participant, "account", deleted_and_kept=outcome)


@participant_page
def download(request: HttpRequest, participant: Participant) -> HttpResponse:
    return JsonResponse(
        privacy.personal_data(participant),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-similarity-lab-data.json"'},
    )


@require_POST
@participant_page
def withdraw(request: HttpRequest, participant: Participant) -> HttpResponse:
    privacy.withdraw(participant)
    outcome = deleted_and_kept(bool(participant.platform_id))
    messages.success(request, f"You have withdrawn, and we have deleted {outcome}")
    return redirect(participant.study)


urlpatterns = [
    path("s/<slug:slug>/sign-in/", sign_in, name="sign-in"),
    path("s/<slug:slug>/sign-out/", sign_out, name="sign-out"),
    path("s/<slug:slug>/account/", account, name="account"),
    path("s/<slug:slug>/account/data/", download, name="my-data"),
    path("s/<slug:slug>/account/withdraw/", withdraw, name="withdraw"),
]
