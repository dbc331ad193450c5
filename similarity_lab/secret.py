"""The data folder's own signing key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def load_secret(path: Path) -> str:
    """Return the key in `path`, first generating it in a file only its owner can read."""
    try:
        if not path.exists():
            _generate(path)
        key = path.read_text().strip()
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"The signing key {path} cannot be used: {error}") from error
    if not key:
        raise ImproperlyConfigured(f"The signing key {path} is empty. Restore it, or delete it.")
    return key


def _generate(path: Path) -> None:
    # Linking a finished file lets processes that start together agree on one key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(secrets.token_urlsafe(48))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
