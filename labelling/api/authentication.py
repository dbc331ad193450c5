from django.contrib.auth.models import User
from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from labelling.access.tokens import token_owner


class TokenAuthentication(BaseAuthentication):
    """`Authorization: Bearer SECRET`, or `Authorization: Token SECRET`."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        secret = _secret(request)
        if secret is None:
            return None
        if owner := token_owner(secret):
            return owner, None
        raise AuthenticationFailed("This token is unknown or revoked. Make one in the console.")

    def authenticate_header(self, request: Request) -> str | None:
        # Makes a bad token a 401, and leaves a browser that is signed out its 403.
        return None if _secret(request) is None else "Bearer"


def has_staff_token(request: HttpRequest) -> bool:
    """For middleware, which runs before a view has looked at the token."""
    secret = _secret(request)
    owner = token_owner(secret) if secret else None
    return owner is not None and owner.is_staff


def _secret(request: HttpRequest | Request) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() in ("bearer", "token") else None
