"""A participant and an admin, who send what the product's own pages send."""

import re
import time
from random import Random
from threading import Event
from typing import Any

from benchmarks.speed.bench import ADMIN, require
from benchmarks.speed.browser import Browser
from benchmarks.speed.studies import SLUG
from tests.installation import Installation

ANSWERS = ["similar", "not_similar", "skip"]
PAGES, API, CONSOLE = f"/s/{SLUG}/", f"/api/studies/{SLUG}/", f"/console/studies/{SLUG}/"
# As in scoreboard.js.
POLL_SECONDS = 0.7
GIVE_UP_SECONDS = 60


class Participant(Browser):
    """Joins at once. With `pages`, also loads every page that a person passes between tasks."""

    def __init__(self, lab: Installation, seed: int, pages: bool = False) -> None:
        super().__init__(lab)
        self.rng, self.pages = Random(seed), pages
        self.shelf: list[int] = []
        self.cards: list[dict[str, Any]] = []
        self.sent: list[tuple[str, int, int, str]] = []
        self.answer_ms: list[float] = []
        self.answered_at: list[float] = []
        (self.visit if pages else self.get)(PAGES)
        self.username = self.api("POST", f"{API}participants/", {"consent": True})["username"]
        if pages:
            self.visit(PAGES)
        self.submit(f"{PAGES}practice/", {})

    def answer(self) -> None:
        """Answer one card, starting and finishing tasks as needed."""
        if not self.cards:
            self.start(self.pick())
        card, answer = self.cards.pop(0), self.rng.choice(ANSWERS)
        self.api("PUT", f"/api/cards/{card['id']}/", {"answer": answer, "revision": 1})
        self.answer_ms.append(self.ms)
        self.answered_at.append(time.monotonic())
        self.sent.append((self.username, self.movie, card["movie"]["id"], answer))
        if not self.cards:
            self.api("POST", f"/api/tasks/{self.task}/finish/")
            self._page(f"play/{self.movie}/")

    def pick(self) -> int:
        if self.pages:
            self.visit(PAGES)
            self.get(f"{API}movies/?shelf=popular")
        if self.pages or not self.shelf:
            shelf = self.api("GET", f"{API}movies/?shelf=random")["results"]
            self.shelf = [movie["id"] for movie in shelf]
        return self.shelf.pop()

    def start(self, movie: int) -> None:
        self._page(f"play/{movie}/")
        task = self.api("POST", f"{API}tasks/", {"movie": movie, "via": "random"})
        self.movie, self.task, self.cards = movie, task["id"], task["cards"] + task["upcoming"]

    def _page(self, path: str) -> None:
        if self.pages:
            self.visit(PAGES + path)


class Admin(Browser):
    def __init__(self, lab: Installation) -> None:
        super().__init__(lab)
        self.get("/console/sign-in/")
        self.submit("/console/sign-in/", ADMIN)
        self.redraw_ms: list[float] = []
        # When the scoreboard was drawn, and how many answers it showed.
        self.shown: list[tuple[float, int]] = []

    def open_scoreboard(self) -> None:
        self._read(self.get(f"{CONSOLE}scoreboard/"))

    def poll(self) -> None:
        time.sleep(POLL_SECONDS)
        if board := self.get(f"{CONSOLE}scoreboard/?since={self.version}"):
            self.redraw_ms.append(self.ms)
            self._read(board)

    def watch(self, stop: Event) -> None:
        while not stop.is_set():
            self.poll()

    def _read(self, board: str) -> None:
        [self.version] = re.findall(r'data-version="(\w+)"', board)
        [answers] = re.findall(r'id="labels">([\d,]+)<', board)
        self.shown.append((time.monotonic(), int(answers.replace(",", ""))))


def staleness(players: list[Participant], admin: Admin) -> list[float]:
    """For each answer given since the scoreboard was opened, the seconds until it showed."""
    opened, before = admin.shown[0]
    given = sorted(at for player in players for at in player.answered_at if at > opened)
    while admin.shown[-1][1] < before + len(given):
        require(time.monotonic() < given[-1] + GIVE_UP_SECONDS, "Some answers never showed.")
        admin.poll()
    return [
        next(drawn for drawn, count in admin.shown if count >= total) - at
        for total, at in enumerate(given, start=before + 1)
    ]


def verify_export(lab: Installation, participants: list[Participant]) -> None:
    sent = sorted(answer for participant in participants for answer in participant.sent)
    require(lab.answers(SLUG) == sent, "The export differs from the acknowledged answers.")
