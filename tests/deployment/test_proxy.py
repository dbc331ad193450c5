"""The manual's nginx configuration, in a real nginx, with only SIMLAB_PUBLIC_URL set."""

import re
from contextlib import suppress
from random import Random

import pytest
import requests

from tests.deployment.crowd import Client
from tests.installation import ROOT, free_port, program, wait_until
from tests.servers import make_certificate


@pytest.fixture(params=["as documented", "without forwarding headers"])
def proxied(request, install_demo, tmp_path):
    port, (certificate, key) = free_port(), make_certificate(tmp_path)
    site = install_demo(SIMLAB_PUBLIC_URL=f"https://localhost:{port}")

    server = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.S)[1]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": site.url,
        "/etc/ssl/study.pem": certificate,
        "/etc/ssl/study.key": key,
    }.items():
        assert documented in server
        server = server.replace(documented, str(here))
    if request.param != "as documented":
        server = re.sub(r"proxy_set_header .*", "", server)
    scratch = "".join(
        f"{kind}_temp_path {tmp_path}/nginx;"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {tmp_path}/nginx.pid; events {{}}"
    (tmp_path / "nginx.conf").write_text(f"{main} http {{ {scratch} {server} }}")
    site.serve()
    site.start(
        "-e", "stderr", "-c", tmp_path / "nginx.conf", program=[program("nginx", "/usr/sbin")]
    )
    url = site.environment["SIMLAB_PUBLIC_URL"]

    def reachable():
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/healthz", verify=certificate).ok

    wait_until(reachable)
    return site, url, str(certificate)


def test_one_setting_makes_play_cookies_and_csrf_right_behind_https(proxied):
    site, url, certificate = proxied
    client = Client(url, verify=certificate)
    client.play(1, Random(0))
    assert site.answers() == client.answers
    jar = client.session.cookies
    assert {re.sub("-.*-", "-", cookie.name): cookie.secure for cookie in jar} == dict.fromkeys(
        ["csrftoken", "sessionid", "simlab-csrf", "simlab-session"], True
    )
    headers = client.session.get(f"{url}/s/demo/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert headers["Strict-Transport-Security"] == "max-age=2592000"
    elsewhere = {
        "X-CSRFToken": client.session.cookies["csrftoken"],
        "Origin": "https://example.org",
    }
    forged = client.session.post(
        f"{url}/api/studies/demo/tasks/", json={"movie": 2}, headers=elsewhere
    )
    assert forged.status_code == 403
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING")
