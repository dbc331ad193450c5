"""An experimenter's own tokens and password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from frontend.views.console.access import (
    StaffRequest,
    action,
    require_valid,
    show,
    staff_page,
    submitted,
)
from frontend.views.console.once import once
from labelling.access.tokens import create_token


@staff_page
def account(request: StaffRequest) -> HttpResponse:
    return _page(request)


@staff_page
@action("staff-account")
@once("That token was already made, and cannot be shown again. If you missed it, revoke it.")
def new_token(request: StaffRequest) -> HttpResponse:
    name = submitted(request, name=forms.CharField(max_length=100))["name"]
    # Shown in this reply, because a redirect would have to store it somewhere.
    return _page(request, secret=create_token(request.user, name))


@staff_page
@action("staff-account")
@once("The token is already revoked.")
def revoke_token(request: StaffRequest, id: int) -> None:
    get_object_or_404(request.user.tokens, id=id).delete()
    messages.success(request, "The token is revoked.")


@staff_page
@action("staff-account")
@once("Your password is already changed.")
def change_password(request: StaffRequest) -> None:
    form = PasswordChangeForm(request.user, request.POST)
    require_valid(form)
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed.")


def _page(request: StaffRequest, secret: str = "") -> HttpResponse:
    return show(request, "account", tokens=request.user.tokens.order_by("-id"), secret=secret)


urlpatterns = [
    path("account/", account, name="staff-account"),
    path("account/tokens/", new_token, name="new-token"),
    path("account/tokens/<int:id>/revoke/", revoke_token, name="revoke-token"),
    path("account/password/", change_password, name="change-password"),
]
