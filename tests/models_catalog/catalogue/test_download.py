import shutil
import ssl
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from models_catalog.catalogue.movielens import import_movielens
from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from tests.models_catalog.catalogue.releases import zip_release

pytestmark = pytest.mark.django_db


@pytest.fixture
def grouplens(settings, tmp_path):
    @contextmanager
    def serve(tls=None):
        for name in ("ml-latest-small", "ml-20m"):
            zip_release(tmp_path / name)
        handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
        with HTTPServer(("127.0.0.1", 0), handler) as server:
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            scheme = "https" if tls else "http"
            settings.MOVIELENS_BASE_URL = f"{scheme}://127.0.0.1:{server.server_port}"
            Thread(target=server.serve_forever, args=[0.01]).start()
            try:
                yield
            finally:
                server.shutdown()

    return serve


@pytest.mark.parametrize("name", ["ml-latest-small", "Latest-Small"])
def test_a_release_is_downloaded_by_name(grouplens, name):
    with grouplens():
        assert import_movielens(name).installed.movies == 3
    assert Catalogue.require().release == "ml-latest-small"


@pytest.mark.parametrize(
    ("name", "message"), [("20m", "is not the published ml-20m"), ("1m", "answered 404")]
)
def test_a_wrong_download_is_refused_and_leaves_nothing(grouplens, data_dir, name, message):
    with grouplens(), pytest.raises(InputError, match=message):
        import_movielens(name)
    assert not list(data_dir.iterdir())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_bad_certificate_is_refused_with_the_ways_round_it(grouplens, tmp_path):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with grouplens(tls), pytest.raises(InputError, match=r"certificate.*expired.*MOVIELENS_BASE"):
        import_movielens("ml-latest-small")
