import subprocess
from contextlib import suppress

import pytest
import redis

from models_catalog.jobs.broker import wake_worker
from tests.installation import free_port, program, wait_until
from tests.servers import make_certificate


@pytest.fixture
def secure_redis(tmp_path):
    port, (certificate, key) = free_port(), make_certificate(tmp_path)
    options = {"bind": "127.0.0.1", "port": 0, "save": "", "tls-port": port}
    options |= {"tls-cert-file": certificate, "tls-key-file": key, "tls-auth-clients": "no"}
    arguments = [str(part) for name, value in options.items() for part in (f"--{name}", value)]
    server = subprocess.Popen([program("redis-server"), *arguments], stdout=subprocess.DEVNULL)
    client = redis.Redis("localhost", port, ssl=True, ssl_ca_certs=str(certificate))

    def answers():
        with suppress(redis.ConnectionError):
            return client.ping()

    try:
        wait_until(answers, seconds=30)
        yield client, port, certificate
    finally:
        server.kill()
        server.wait()


@pytest.mark.parametrize(
    ("url", "delivered"),
    [
        ("rediss://localhost:{port}/0", 0),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}", 0),
        ("rediss://localhost:{port}/0?ssl_ca_certs={certificate}", 1),
    ],
)
def test_redis_needs_a_trusted_certificate_in_its_own_name(settings, secure_redis, url, delivered):
    client, port, certificate = secure_redis
    settings.REDIS_URL = url.format(port=port, certificate=certificate)
    wake_worker()
    assert client.llen("similarity-lab") == delivered
