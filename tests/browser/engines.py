"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds of those.

Both take WebDriver's commands: Firefox over its Marionette socket, WebKit over HTTP. Each yields
`send(command, **parameters)`, and sends other hosts' traffic to a port that refuses it.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest
import requests

PATIENCE = 60


def until(attempt):
    """The first true result. A program that is starting, or a page that is loading, may fail."""
    deadline, failure = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except OSError as error:
            failure = error
        time.sleep(0.1)
    raise AssertionError(f"waited in vain; the last failure was {failure}")


@contextmanager
def _running(program, *arguments, home, stdout=None, **environment):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    environment = {**os.environ, "HOME": str(home), **environment}
    command = [program, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=stdout, start_new_session=True) as child:
        try:
            yield child
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGTERM)


@contextmanager
def _closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def firefox(folder):
    with ExitStack() as stack:
        nowhere = stack.enter_context(_closed_port())
        preferences = {
            "marionette.port": 0,
            "network.proxy.type": 1,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": nowhere for scheme in ("http", "ssl")},
        }
        lines = [f'user_pref("{name}", {json.dumps(to)});' for name, to in preferences.items()]
        (folder / "user.js").write_text("\n".join(lines))
        options = ["--headless", "--marionette", "--no-remote", "--profile", folder]
        stack.enter_context(_running("firefox-esr", *options, home=folder))
        port = int(until((folder / "MarionetteActivePort").read_text))
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
        replies = stack.enter_context(connection.makefile("rb"))

        def receive():
            length = b""
            while (digit := replies.read(1)).isdigit():
                length += digit
            return json.loads(replies.read(int(length)))

        def send(command, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            if error:
                raise OSError(error["message"])
            return result.get("value")

        receive()
        send("NewSession")
        yield send


WEBKIT_PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "FindElement": "element",
    "ElementClick": "element/{id}/click",
    "PerformActions": "actions",
}


@contextmanager
def webkit(folder):
    with ExitStack() as stack:
        screen = ["-displayfd", 1, "-noreset", "-screen", 0, "1366x768x24"]
        xvfb = stack.enter_context(_running("Xvfb", *screen, home=folder, stdout=subprocess.PIPE))
        display = f":{int(xvfb.stdout.readline())}"
        nowhere = f"127.0.0.1:{stack.enter_context(_closed_port())}"
        proxy = {"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere}
        wanted = {"proxy": {**proxy, "noProxy": ["localhost", "127.0.0.1"]}}

        def post(url, parameters, timeout=PATIENCE):
            response = requests.post(url, json=parameters, timeout=timeout)
            if not response.ok:
                raise OSError(response.text)
            return response.json()["value"]

        def start():
            with _closed_port() as port:
                driver = f"http://127.0.0.1:{port}"
            stack.enter_context(
                _running("WebKitWebDriver", f"--port={port}", home=folder, DISPLAY=display)
            )
            until(lambda: requests.get(f"{driver}/status", timeout=PATIENCE).ok)
            reply = post(f"{driver}/session", {"capabilities": {"alwaysMatch": wanted}}, timeout=25)
            return f"{driver}/session/{reply['sessionId']}"

        # On a busy machine, a driver sometimes never hears from the browser that it started.
        session = until(start)
        yield lambda command, **parameters: post(
            f"{session}/{WEBKIT_PATHS[command].format(**parameters)}", parameters
        )
