from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ValidationError
from django.urls import path

from labelling.access.throttle import throttled_sign_in
from labelling.errors import TooManyAttempts


class ThrottledSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        try:
            with throttled_sign_in(self.request, self.cleaned_data.get("username", "")):
                return super().clean()
        except TooManyAttempts as error:
            raise ValidationError(str(error)) from error


sign_in = LoginView.as_view(
    template_name="frontend/staff_sign_in.html", authentication_form=ThrottledSignInForm
)

urlpatterns = [
    path("console/sign-in/", sign_in, name="staff-sign-in"),
    path("console/sign-out/", LogoutView.as_view(), name="staff-sign-out"),
]
