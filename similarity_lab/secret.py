"""The data folder's own signing key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def load_secret(path: Path) -> str:
    """Return the key in `path`, first generating it in a file only its owner can read."""
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
