"""bare_site.py on the product's server, with as many workers and threads."""

import sys

from benchmarks.speed.bench import Bench, require, timed
from benchmarks.speed.browser import Browser, await_page
from similarity_lab.server import THREADS_PER_WORKER
from tests.installation import Installation

SITE = "benchmarks.speed.peers.bare_site"


class Client(Browser):
    def __init__(self, server: Installation, seed: int) -> None:
        super().__init__(server)
        self.item, self.sent = self.api("GET", f"/join/client{seed}/")["next"], 0

    def answer(self) -> None:
        self.item = self.api("PUT", f"/items/{self.item}/", {"answer": "similar"})["next"]
        self.sent += 1


class BareView:
    def __init__(self, bench: Bench) -> None:
        self.server = bench.install()
        timed(self.server, program=[sys.executable, "-m", SITE])
        self.server.start(
            *("--interface", "wsgi", "--port", self.server.port, "--workers", 2),
            *("--blocking-threads", THREADS_PER_WORKER, f"{SITE}:application"),
            program=[sys.executable, "-m", "granian"],
        )
        await_page(self.server, "/count/")

    def join(self, seed: int) -> Client:
        return Client(self.server, seed)

    def verify(self, clients: list[Client]) -> None:
        stored = Browser(self.server).api("GET", "/count/")["labels"]
        require(stored == sum(client.sent for client in clients), "The bare view lost answers.")
