"""The admins' page for experimenters' accounts, and for who owns which study."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from frontend.views.console.access import (
    StaffRequest,
    action,
    admin_page,
    require_valid,
    show,
    submitted,
)
from frontend.views.console.once import once
from labelling.access.experimenters import change_rights, experimenters
from labelling.models import Study

# Each button's change, and how to say that it is made.
CHANGES = {
    "deactivate": ({"is_active": False}, "can no longer sign in or use a token"),
    "activate": ({"is_active": True}, "can sign in again"),
    "promote": ({"is_superuser": True}, "is now an admin"),
    "demote": ({"is_superuser": False}, "is no longer an admin"),
}


@admin_page
def page(request: StaffRequest) -> HttpResponse:
    people = experimenters().annotate(studies=Count("study"))
    return show(
        request,
        "experimenters",
        people=people,
        others=[person for person in people if person != request.user],
        studies=Study.objects.managed_by(request.user).select_related("owner").order_by("slug"),
    )


@admin_page
@action("experimenters")
@once("That account is already added.")
def add(request: StaffRequest) -> None:
    person = User(is_staff=True, is_superuser="admin" in request.POST)
    form: UserCreationForm[User] = UserCreationForm(request.POST, instance=person)
    require_valid(form)
    messages.success(request, f"Added {form.save()}, who can change the password under Account.")


@admin_page
@action("experimenters")
def rights(request: StaffRequest, id: int) -> None:
    person = get_object_or_404(experimenters(), id=id)
    known = forms.ChoiceField(choices=[(key, key) for key in CHANGES])
    change, outcome = CHANGES[submitted(request, change=known)["change"]]
    change_rights(request.user, person, **change)
    messages.success(request, f"{person} {outcome}.")


@admin_page
@action("experimenters")
def reset_password(request: StaffRequest) -> None:
    others = forms.ModelChoiceField(experimenters().exclude(id=request.user.id))
    person = submitted(request, experimenter=others)["experimenter"]
    form = SetPasswordForm(person, request.POST)
    require_valid(form)
    form.save(commit=False).save(update_fields=["password"])
    messages.success(request, f"{person} has a new password, and is signed out everywhere.")


@admin_page
@action("experimenters")
def hand_over(request: StaffRequest) -> None:
    given = submitted(
        request,
        study=forms.ModelChoiceField(Study.objects.managed_by(request.user), to_field_name="slug"),
        owner=forms.ModelChoiceField(experimenters().filter(is_active=True), required=False),
    )
    study, owner = given["study"], given["owner"]
    Study.objects.filter(id=study.id).update(owner=owner)
    messages.success(request, f"{study} now belongs to {owner or 'the admins alone'}.")


urlpatterns = [
    path("experimenters/", page, name="experimenters"),
    path("experimenters/add/", add, name="add-experimenter"),
    path("experimenters/<int:id>/rights/", rights, name="experimenter-rights"),
    path("experimenters/password/", reset_password, name="reset-password"),
    path("experimenters/hand-over/", hand_over, name="hand-over"),
]
