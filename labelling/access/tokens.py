"""API tokens. They are long and random, so a fast hash keeps them safe."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from labelling.models import Token


def create_token(owner: User, name: str) -> str:
    """Return the new token's secret, which cannot be had again."""
    secret = f"simlab_{secrets.token_hex(24)}"
    Token.objects.create(owner=owner, name=name, digest=_digest(secret))
    return secret


def token_owner(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=_digest(secret), owner__is_active=True)
    token = tokens.select_related("owner").first()
    if token is None:
        return None
    if token.last_used_on != (today := timezone.localdate()):
        Token.objects.filter(id=token.id).update(last_used_on=today)
    return token.owner


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
