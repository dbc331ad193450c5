"""The `similarity-lab` command."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error, connection


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "similarity_lab.settings"
    try:
        # Read first, or Django would hide a bad setting behind "Unknown command".
        settings.INSTALLED_APPS  # noqa: B018
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except Error:
        _exit_if_database_is_unreachable()
        raise


def _exit_if_database_is_unreachable() -> None:
    try:
        connection.close()
        connection.ensure_connection()
    except Error as error:
        variable = "DATABASE_URL" if os.getenv("DATABASE_URL") else "SIMLAB_DATA_DIR"
        sys.exit(f"The database cannot be opened. Check {variable}.\n{error}")
