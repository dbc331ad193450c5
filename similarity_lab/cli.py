"""The `similarity-lab` command."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error, connection

from models_catalog.command import create_missing_database

# Django's own commands that an operator may start with.
ACCOUNT_COMMANDS = (["createsuperuser"], ["changepassword"])


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "similarity_lab.settings"
    try:
        # Read first, or Django would hide a bad setting behind "Unknown command".
        settings.INSTALLED_APPS  # noqa: B018
        if sys.argv[1:2] in ACCOUNT_COMMANDS:
            django.setup()
            create_missing_database()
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
