"""Experimenters' accounts. One is deactivated, never deleted, so its studies keep their owner."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from models_catalog.errors import InputError


def experimenters() -> QuerySet[User]:
    return User.objects.filter(is_staff=True).order_by("username")


@transaction.atomic
def change_rights(admin: User, person: User, **rights: bool) -> None:
    """Set `is_active` or `is_superuser`. One admin always remains: the one who does it."""
    if person == admin:
        raise InputError("Only another admin can change your own rights.")
    # Locked, or two admins could remove each other at once.
    admins = (
        experimenters().filter(is_superuser=True, is_active=True).select_for_update(no_key=True)
    )
    if admin not in admins:
        raise InputError("You are no longer an admin.")
    User.objects.filter(id=person.id).update(**rights)
