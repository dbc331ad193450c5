"""Settings, read from the environment. docs/operations.md lists the variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from similarity_lab.secret import load_secret

DATA_DIR = Path(os.getenv("SIMLAB_DATA_DIR") or user_data_dir("similarity-lab"))
DATA_DIR = DATA_DIR.expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = load_secret(DATA_DIR / "secret-key")
DEBUG = False

TMDB_TOKEN = os.getenv("TMDB_TOKEN", "")
TMDB_BASE_URL = os.getenv("TMDB_BASE_URL") or "https://api.themoviedb.org/3"
OMDB_KEY = os.getenv("OMDB_KEY", "")
OMDB_BASE_URL = os.getenv("OMDB_BASE_URL") or "https://www.omdbapi.com/"
MOVIELENS_BASE_URL = (
    os.getenv("MOVIELENS_BASE_URL") or "https://files.grouplens.org/datasets/movielens"
)
REDIS_URL = os.getenv("REDIS_URL", "")

PUBLIC_URL = os.getenv("SIMLAB_PUBLIC_URL", "").rstrip("/")
# The server speaks plain HTTP, so an HTTPS address means that a proxy stands before it.
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured(
            f"SIMLAB_PUBLIC_URL must look like https://study.example.org, not {PUBLIC_URL!r}."
        )
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if BEHIND_PROXY:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Under the year that browsers' preload lists ask for, so the choice stays reversible.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Participants cannot reset a password, so they stay signed in for long.
SESSION_COOKIE_AGE = 180 * 24 * 3600

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "db.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once when contended.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Answers cannot be recomputed, so each commit must survive a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
if os.getenv("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.config(conn_max_age=None, conn_health_checks=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "similarity_lab",
    "frontend",
    "labelling",
    "models_catalog",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "similarity_lab.middleware.assume_https",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "similarity_lab.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "similarity_lab.middleware.limit_bodies",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "similarity_lab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "frontend.context.catalogue",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Served straight from the packages, so an installation needs no collectstatic step.
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "staff-sign-in"
LOGIN_REDIRECT_URL = "/console/"
LOGOUT_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "labelling.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "labelling.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "labelling.api.errors.handle_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Similarity Lab",
    "DESCRIPTION": "Experimenters use a token or a session; participants, a session.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
