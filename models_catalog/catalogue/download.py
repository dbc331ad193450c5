"""Fetching a MovieLens release from GroupLens, or from a mirror."""

import hashlib
from pathlib import Path

import requests
from django.conf import settings

from models_catalog.errors import InputError
from models_catalog.progress import Progress

# GroupLens's published MD5 sums. It revises ml-latest-small, which therefore has none.
RELEASES = {
    "ml-latest-small": None,
    "ml-100k": "0e33842e24a9c977be4e0107933c0723",
    "ml-1m": "c4d9eecfca2ab87c1945afe126590906",
    "ml-10m": "ce571fd55effeba0271552578f2648bd",
    "ml-20m": "cd245b17a1ae2cc31bb14903e1204af3",
    "ml-25m": "6b51fb2759a8657d3bfcbfc42b592ada",
    "ml-32m": "d472be332d4daa821edc399621853b57",
}
# The largest release is about 250 MB.
MAX_DOWNLOAD_BYTES = 1024**3
TIMEOUT_SECONDS = 30
WAYS_ROUND = (
    "Get the zip another way and give its path instead, or set MOVIELENS_BASE_URL to a mirror."
)


def release_named(text: str) -> str | None:
    """The release that "ml-20m", "20M" or "latest-small" stands for."""
    name = "ml-" + text.strip().lower().removeprefix("ml-")
    return name if name in RELEASES else None


def download(release: str, folder: Path, progress: Progress) -> Path:
    url, path = f"{settings.MOVIELENS_BASE_URL.rstrip('/')}/{release}.zip", folder / "download.zip"
    try:
        checksum = _fetch(url, path, f"Downloading {release}", progress)
    except requests.exceptions.SSLError as error:
        raise InputError(
            f"The certificate of {url} could not be verified. GroupLens's has often been expired, "
            f"for weeks at a time. {WAYS_ROUND}"
        ) from error
    except requests.HTTPError as error:
        raise InputError(f"{url} answered {error.response.status_code}. {WAYS_ROUND}") from error
    except requests.RequestException as error:
        raise InputError(f"{url} could not be reached, or broke off. {WAYS_ROUND}") from error
    if RELEASES[release] not in (None, checksum):
        raise InputError(
            f"{url} is not the published {release}: its MD5 is {checksum}, "
            f"not {RELEASES[release]}. {WAYS_ROUND}"
        )
    return path


def _fetch(url: str, path: Path, step: str, progress: Progress) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    progress(step)
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply, path.open("wb") as file:
        reply.raise_for_status()
        length = reply.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        for chunk in reply.iter_content(1 << 20):
            if max(total or 0, file.tell() + len(chunk)) > MAX_DOWNLOAD_BYTES:
                raise InputError(f"{url} is over the limit of {MAX_DOWNLOAD_BYTES >> 20:,} MB.")
            file.write(chunk)
            digest.update(chunk)
            progress(step, file.tell(), total)
    return digest.hexdigest()
