"""The real settings, pointed at a scratch folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SIMLAB_DATA_DIR"] = tempfile.mkdtemp(prefix="simlab-tests-")
atexit.register(shutil.rmtree, os.environ["SIMLAB_DATA_DIR"], ignore_errors=True)
JUDGE = ("SIMLAB_JUDGE_URL", "SIMLAB_JUDGE_MODEL", "SIMLAB_JUDGE_KEY")
for name in ("SIMLAB_PUBLIC_URL", "TMDB_TOKEN", "OMDB_KEY", "REDIS_URL", *JUDGE):
    os.environ.pop(name, None)

from similarity_lab.settings import *  # noqa: E402, F403
from similarity_lab.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, not memory, so that threads contend for SQLite as they do in production.
DATABASES["default"]["TEST"] = {
    "NAME": f"test_{os.getpid()}" if os.getenv("DATABASE_URL") else DATA_DIR / "test.sqlite3"
}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
