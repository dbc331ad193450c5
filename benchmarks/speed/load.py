"""Clients that answer side by side."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol


class Player(Protocol):
    def answer(self) -> None: ...


def play(players: Sequence[Player], seconds: float, pause: float = 0) -> list[float]:
    """Let each answer again and again for this long. Returns every answer's milliseconds."""
    deadline = time.perf_counter() + seconds

    def keep_answering(place: int) -> list[float]:
        took = []
        time.sleep(pause * place / len(players))
        while (began := time.perf_counter()) < deadline:
            players[place].answer()
            took.append((time.perf_counter() - began) * 1000)
            time.sleep(pause)
        return took

    with ThreadPoolExecutor(len(players)) as pool:
        return [ms for took in pool.map(keep_answering, range(len(players))) for ms in took]
