"""Reading the environment's variables. A value that cannot work is refused with a sentence."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

WEB_PORTS = {"http": 80, "https": 443}
REDIS_TLS_OPTIONS = {
    "ssl_ca_certs", "ssl_cert_reqs", "ssl_certfile", "ssl_check_hostname", "ssl_keyfile"
}  # fmt: skip


def data_folder() -> Path:
    name = os.getenv("SIMLAB_DATA_DIR") or user_data_dir("similarity-lab")
    refusal = f"SIMLAB_DATA_DIR must be a folder that you can write to, and {name} is not."
    try:
        folder = Path(name).expanduser().resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        raise ImproperlyConfigured(refusal) from error
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise ImproperlyConfigured(refusal)
    return folder


def public_url() -> str:
    """The site's origin as a browser spells it, or "" if there is none."""
    if not (value := _read("SIMLAB_PUBLIC_URL")):
        return ""
    url = _split(value, *WEB_PORTS)
    if not url or url.path.strip("/") or url.query or "@" in url.netloc:
        raise _refusal("SIMLAB_PUBLIC_URL", "https://study.example.org")
    host = url.netloc.encode("idna").decode().lower()
    return f"{url.scheme}://{host.removesuffix(f':{WEB_PORTS[url.scheme]}')}"


def service_url(variable: str, default: str) -> str:
    value = _read(variable) or default
    if not _split(value, *WEB_PORTS):
        raise _refusal(variable, default)
    return value


def optional_url(variable: str, example: str) -> str:
    return _read(variable) and service_url(variable, example)


def redis_url() -> str:
    value = _read("REDIS_URL")
    if not value or value.startswith("redis+socket:///"):
        return value
    url = _split(value, "redis", "rediss")
    options = REDIS_TLS_OPTIONS if url and url.scheme == "rediss" else set()
    if not url or not re.fullmatch(r"/?[0-9]*", url.path) or parse_qs(url.query).keys() - options:
        raise _refusal("REDIS_URL", "redis://HOST:6379/0 or rediss://:PASSWORD@HOST:6379/0")
    return url.geturl()


def database(embedded: dict[str, Any]) -> dict[str, Any]:
    if not (value := _read("DATABASE_URL")):
        return embedded
    refusal = _refusal("DATABASE_URL", "postgres://USER:PASSWORD@HOST/NAME")
    try:
        named = dj_database_url.parse(value, conn_max_age=None, conn_health_checks=True)
    except ValueError as error:
        raise refusal from error
    if named["ENGINE"] == "django.db.backends.postgresql":
        return dict(named)
    if named["ENGINE"] == embedded["ENGINE"] and named["NAME"] != ":memory:":
        return embedded | {"NAME": named["NAME"]}
    raise refusal


def _read(variable: str) -> str:
    return os.getenv(variable, "").strip()


def _split(value: str, *schemes: str) -> SplitResult | None:
    try:
        url = urlsplit(value)
        host, port = (url.hostname or "").encode("idna"), url.port
    except ValueError:
        return None
    sound = re.fullmatch(rb"[\w.:-]+", host) and port != 0 and not url.fragment
    return url if sound and url.scheme in schemes else None


def _refusal(variable: str, example: str) -> ImproperlyConfigured:
    # The value is not repeated, as it may hold a password.
    return ImproperlyConfigured(f"{variable} must look like {example}")
