"""A light stand-in for a browser, since the load shares its cores with the server."""

import json
import re
import select
import time
from contextlib import suppress
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode, urljoin

from benchmarks.speed.bench import require
from tests.installation import Installation, wait_until

ASSETS = re.compile(r'(?:href=|src=|from |import )"((?:/static|\.\.?)/[^"]+)"')


class Browser:
    """One kept-alive connection, with cookies. `status` and `ms` describe the last request."""

    def __init__(self, server: Installation) -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=300)
        self.cookies: dict[str, str] = {}
        self.headers: dict[str, str] = {}
        self.assets: set[str] = set()
        self.status, self.ms, self.location = 0, 0.0, ""

    def send(self, method: str, path: str, body: str | None = None, kind: str = "") -> bytes:
        # An idle connection is readable only if the server has closed it.
        if self.connection.sock and select.select([self.connection.sock], [], [], 0)[0]:
            self.connection.close()
        headers = {
            **self.headers,
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
            **({"Content-Type": f"application/{kind}"} if kind else {}),
        }
        began = time.perf_counter()
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        content = response.read()
        self.status, self.ms = response.status, (time.perf_counter() - began) * 1000
        self.location = response.getheader("Location", "")
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        require(self.status < 400, f"{method} {path} gave {self.status}: {content[:300]!r}")
        return content

    def get(self, path: str) -> str:
        return self.send("GET", path).decode()

    def api(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(
            self.send(method, path, None if body is None else json.dumps(body), "json")
        )

    def submit(self, path: str, fields: dict[str, str]) -> None:
        """Post a form that redirects when it succeeds."""
        self.send("POST", path, urlencode(fields), "x-www-form-urlencoded")
        require(self.location, f"The form at {path} was refused.")

    def visit(self, path: str) -> None:
        """Load a page, after any redirects, with the styles and modules not fetched before."""
        text = self.get(path)
        if self.location:
            return self.visit(self.location)
        for asset in (urljoin(path, name) for name in ASSETS.findall(text)):
            if asset not in self.assets:
                self.assets.add(asset)
                self.visit(asset)
        return None


def await_page(server: Installation, path: str) -> None:
    def served() -> bool:
        require(server.processes[-1].poll() is None, f"The server ended: {server.output}")
        with suppress(ConnectionError):
            Browser(server).get(path)
            return True
        return False

    wait_until(served, seconds=300)
