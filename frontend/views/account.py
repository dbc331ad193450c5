"""A participant's account: signing in and out, their data, and withdrawal."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.views.participant import participant_page, render_for, study_page
from labelling.access import sessions
from labelling.access.throttle import throttled_sign_in
from labelling.errors import TooManyAttempts
from labelling.models import Participant, Study
from labelling.play import privacy
from labelling.play.accounts import authenticate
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
                sessions.sign_in(request, authenticate(study, **form.cleaned_data), verified=True)
            return redirect(study)
        except InputError as error:
            form.add_error(None, str(error))
            status = 429 if isinstance(error, TooManyAttempts) else 200
    context = {"study": study, "form": form}
    return render(request, "frontend/play/sign_in.html", context, status=status)


@require_POST
@study_page
def sign_out(request: HttpRequest, study: Study) -> HttpResponse:
    sessions.sign_out(request, study)
    return redirect(study)


@participant_page
def account(request: HttpRequest, participant: Participant) -> HttpResponse:
    return render_for(request, participant, "account")


@participant_page
def download(request: HttpRequest, participant: Participant) -> HttpResponse:
    _require_password(request, participant)
    return JsonResponse(
        privacy.personal_data(participant),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-similarity-lab-data.json"'},
    )


@require_POST
@participant_page
def withdraw(request: HttpRequest, participant: Participant) -> HttpResponse:
    _require_password(request, participant)
    privacy.withdraw(participant)
    sessions.sign_out(request, participant.study)
    messages.success(request, "You have withdrawn, and everything you gave us has been deleted.")
    return redirect(participant.study)


def _require_password(request: HttpRequest, participant: Participant) -> None:
    if not sessions.is_verified(request, participant):
        raise PermissionDenied("Sign in with your password to do this.")


urlpatterns = [
    path("s/<slug:slug>/sign-in/", sign_in, name="sign-in"),
    path("s/<slug:slug>/sign-out/", sign_out, name="sign-out"),
    path("s/<slug:slug>/account/", account, name="account"),
    path("s/<slug:slug>/account/data/", download, name="my-data"),
    path("s/<slug:slug>/account/withdraw/", withdraw, name="withdraw"),
]
