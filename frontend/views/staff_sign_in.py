from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from labelling.access.throttle import remember_browser, throttled_sign_in
from labelling.errors import TooManyAttempts


class ThrottledSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        try:
            with throttled_sign_in(self.request, self.cleaned_data.get("username", "")):
                return super().clean()
        except TooManyAttempts as error:
            raise ValidationError(str(error)) from error


class SignOut(LogoutView):
    def http_method_not_allowed(
        self, request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        return redirect("console")


class SignIn(LoginView):
    template_name = "frontend/staff_sign_in.html"
    authentication_form = ThrottledSignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.cleaned_data["username"])
        return response


urlpatterns = [
    path("console/sign-in/", SignIn.as_view(), name="staff-sign-in"),
    path("console/sign-out/", SignOut.as_view(), name="staff-sign-out"),
]
