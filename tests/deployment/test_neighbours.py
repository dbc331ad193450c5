"""A real server among other sites, probes and clients."""

import socket
from http.client import HTTPConnection

import pytest
import requests

from tests.deployment.crowd import Client


def test_other_sites_cookies_and_odd_clients_do_no_harm(install_demo):
    site = install_demo()
    site.serve("serve", "--workers", 1)
    player = Client(site.url)
    ours = "; ".join(f"{name}={value}" for name, value in player.session.cookies.items())
    for theirs in ("city=Zürich".encode(), "city=Zürich".encode("latin-1")):
        headers = {"Cookie": theirs + b"; " + ours.encode()}
        page = requests.get(f"{site.url}/s/demo/account/", headers=headers)
        assert player.username in page.text

    with socket.create_connection(("127.0.0.1", site.port)) as as_curl_sends_it:
        line = "GET /api/studies/demo/movies/?q=Toy+Störy HTTP/1.0"
        as_curl_sends_it.sendall(f"{line}\r\nHost: localhost\r\nCookie: {ours}\r\n\r\n".encode())
        assert b"Toy Story" in as_curl_sends_it.makefile("rb").read()

    for _ in range(8):
        broken_off = HTTPConnection("127.0.0.1", site.port)
        headers = {"Content-Length": "100", "Cookie": ours}
        broken_off.request("POST", "/s/demo/sign-in/", "half", headers)
        broken_off.close()
    assert requests.get(f"{site.url}/healthz", timeout=30).ok


def test_two_installations_on_one_host_keep_their_own_sessions(install):
    browser, sites = requests.Session(), [install(), install()]
    for site in sites:
        site.serve("serve", "--workers", 1)
        page = f"{site.url}/console/sign-in/"
        browser.get(page)
        form = {"username": "admin", "password": site.printed("Admin password")}
        browser.post(page, form, headers={"X-CSRFToken": browser.cookies["csrftoken"]})
    assert [browser.get(f"{site.url}/api/studies/").status_code for site in sites] == [200, 200]


@pytest.mark.parametrize("path", ["healthz", "console/sign-in/"])
def test_only_the_health_check_answers_to_any_host_and_scheme(client, db, settings, path):
    settings.SECURE_SSL_REDIRECT = True
    reply = client.get(f"/{path}", headers={"Host": "192.0.2.7:8000"})
    assert reply.status_code == (200 if path == "healthz" else 400)
