"""Clients that play over HTTP and remember exactly what the server acknowledged."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import requests

from tests.installation import wait_until

ANSWERS = ["similar", "not_similar", "skip"]
OUTAGES = {503, 507}


class Client:
    def __init__(self, url, slug="demo", **session_settings):
        self.url, self.slug, self.session = url, slug, requests.Session()
        self.session.trust_env = False
        vars(self.session).update(session_settings)
        self.statuses, self.acknowledged = Counter(), {}
        self.session.get(f"{url}/s/{slug}/").raise_for_status()
        self.username = self.call("POST", f"studies/{slug}/participants/", {"consent": True})[
            "username"
        ]

    def attempt(self, method, path, body=None):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"], "Origin": self.url}
        return self.session.request(
            method, f"{self.url}/api/{path}", json=body, headers=headers, timeout=60
        )

    def call(self, method, path, body=None):
        """Send until it is acknowledged, as the game's own pages do."""

        def acknowledged():
            try:
                response = self.attempt(method, path, body)
            except requests.RequestException:
                self.statuses["no reply"] += 1
                return None
            self.statuses[response.status_code] += 1
            assert response.ok or response.status_code in OUTAGES, response.text
            return response.ok and response.json()

        return wait_until(acknowledged)

    def play(self, movie, rng, stop=None):
        """Play a task, changing some answers, and sending each card's requests twice, shuffled."""
        task = self.call("POST", f"studies/{self.slug}/tasks/", {"movie": movie})
        for card in task["cards"] + task["upcoming"]:
            if stop and stop.is_set():
                return
            history = [*rng.choices([*ANSWERS, None], k=rng.randrange(2)), rng.choice(ANSWERS)]
            sends = list(enumerate(history, start=1)) * rng.choice([1, 1, 2])
            for revision, answer in rng.sample(sends, len(sends)):
                self.call("PUT", f"cards/{card['id']}/", {"answer": answer, "revision": revision})
            self.acknowledged[movie, card["movie"]["id"]] = history[-1]
        self.call("POST", f"tasks/{task['id']}/finish/")

    @property
    def answers(self):
        return sorted((self.username, *pair, answer) for pair, answer in self.acknowledged.items())


class Crowd:
    """Plays in the background for as long as its `with` block lasts."""

    def __init__(self, url, size, slug="demo"):
        self.pool, self.stop = ThreadPoolExecutor(size), Event()
        self.clients = list(self.pool.map(lambda _: Client(url, slug), range(size)))

    def __enter__(self):
        self.games = [self.pool.submit(self._play, seed) for seed in range(len(self.clients))]
        try:
            self.await_answers()
        except BaseException:
            self.stop.set()
            raise
        return self

    def __exit__(self, *error):
        self.stop.set()
        for game in self.games:
            game.result()

    def _play(self, seed):
        rng, client = Random(seed), self.clients[seed]
        while not self.stop.is_set():
            [movie, *_] = client.call("GET", f"studies/{client.slug}/movies/?shelf=popular")[
                "results"
            ]
            client.play(movie["id"], rng, self.stop)

    def await_answers(self, each=3):
        """Wait until every client has had more answers acknowledged."""
        goals = {client: len(client.acknowledged) + each for client in self.clients}

        def reached():
            for game in self.games:
                assert not game.done(), game.exception()
            return all(len(client.acknowledged) >= goal for client, goal in goals.items())

        wait_until(reached, seconds=300)

    @property
    def answers(self):
        return sorted(answer for client in self.clients for answer in client.answers)

    @property
    def statuses(self):
        return {status for client in self.clients for status in list(client.statuses)}
