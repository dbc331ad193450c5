"""Settings, read from the environment. docs/operations.md lists the variables."""

import os
from urllib.parse import urlsplit

from django.http.request import split_domain_port
from django.utils.crypto import salted_hmac

from similarity_lab import environment
from similarity_lab.secret import load_secret

DATA_DIR = environment.data_folder()
SECRET_KEY = load_secret(DATA_DIR / "secret-key")
DEBUG = False

TMDB_TOKEN = os.getenv("TMDB_TOKEN", "")
TMDB_BASE_URL = environment.service_url("TMDB_BASE_URL", "https://api.themoviedb.org/3")
OMDB_KEY = os.getenv("OMDB_KEY", "")
OMDB_BASE_URL = environment.service_url("OMDB_BASE_URL", "https://www.omdbapi.com/")
JUDGE_URL = environment.optional_url("SIMLAB_JUDGE_URL", "http://127.0.0.1:11434/v1")
JUDGE_MODEL = os.getenv("SIMLAB_JUDGE_MODEL", "").strip()
JUDGE_KEY = os.getenv("SIMLAB_JUDGE_KEY", "")
MOVIELENS_BASE_URL = environment.service_url(
    "MOVIELENS_BASE_URL", "https://files.grouplens.org/datasets/movielens"
)
REDIS_URL = environment.redis_url()

# Whom an export credits for the answers, and on what terms others may use them.
LABELS_CREATOR = os.getenv("SIMLAB_LABELS_CREATOR", "")
LABELS_LICENCE = os.getenv("SIMLAB_LABELS_LICENCE", "")

PUBLIC_URL = environment.public_url()
# The server speaks plain HTTP, so an HTTPS address means that a proxy stands before it.
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _host = urlsplit(PUBLIC_URL).netloc
    ALLOWED_HOSTS.append(split_domain_port(_host)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if BEHIND_PROXY:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _host
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # These ask for HSTS on subdomains, and preloading, which needs that. They are not ours to bind.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Named after the key, so that a restored backup knows its cookies. See cookies.py.
_installation = salted_hmac("cookies", "", SECRET_KEY, algorithm="sha256").hexdigest()[:8]
SESSION_COOKIE_NAME = f"simlab-{_installation}-session"
CSRF_COOKIE_NAME = f"simlab-{_installation}-csrf"
# Participants cannot reset a password, so they stay signed in for long.
SESSION_COOKIE_AGE = 180 * 24 * 3600

_embedded = {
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
DATABASES = {"default": environment.database(_embedded)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "similarity_lab",
    "frontend",
    "labelling",
    "models_catalog",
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
    "similarity_lab.health.healthz",
    "similarity_lab.middleware.assume_https",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "similarity_lab.middleware.content_security_policy",
    "similarity_lab.cookies.plain_names",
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
