"""The first admin account."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User

ADMIN = "admin"


def ensure_admin() -> dict[str, str]:
    """Create an admin if there is none, and return what to tell the operator."""
    lines = {"Data folder": str(settings.DATA_DIR)}
    if admin := User.objects.filter(is_superuser=True).order_by("id").first():
        reset = f"unchanged; reset it with `similarity-lab changepassword {admin.username}`"
        return {"Admin username": admin.username, "Admin password": reset, **lines}
    password = secrets.token_hex(10)
    User.objects.create_superuser(ADMIN, password=password)
    return {"Admin username": ADMIN, "Admin password": password, **lines}
