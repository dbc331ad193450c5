"""Answering a card and getting the next, without pauses. Ours includes picking, starting and
finishing tasks. The contenders take turns, and each figure is the median of their rounds.
Afterwards each one's stored answers are checked against those sent."""

import time
from collections import defaultdict
from statistics import median
from typing import Any

from benchmarks.speed.bench import Bench
from benchmarks.speed.load import play
from benchmarks.speed.peers.bare import BareView
from benchmarks.speed.peers.label_studio import LabelStudio
from benchmarks.speed.peers.potato import Potato
from benchmarks.speed.studies import real_study
from benchmarks.speed.table import faster, markdown, within
from benchmarks.speed.visitors import Participant, verify_export

CLIENTS = 16
OURS, BARE, POTATO, STUDIO = "Similarity Lab", "Bare DRF view", "Potato", "Label Studio"


class SimilarityLab:
    def __init__(self, bench: Bench) -> None:
        self.server = bench.install(real_study(bench))
        self.server.serve("serve", "--workers", 2)

    def join(self, seed: int) -> Participant:
        return Participant(self.server, seed)

    def verify(self, participants: list[Participant]) -> None:
        verify_export(self.server, participants)


def run(bench: Bench) -> str:
    rounds, seconds = bench.size((5, 4.0), (1, 1.0))
    kinds = {OURS: SimilarityLab, BARE: BareView, POTATO: Potato, STUDIO: LabelStudio}
    contenders: dict[str, Any] = {name: kind(bench) for name, kind in kinds.items()}
    players = {name: list(map(contenders[name].join, range(CLIENTS))) for name in kinds}
    for crowd in players.values():
        play(crowd, seconds / 2)  # to warm up
    rates, latencies = defaultdict(list), defaultdict(list)
    for turn in range(rounds):
        for name, crowd in players.items():
            began = time.perf_counter()
            rates[name].append(len(play(crowd, seconds)) / (time.perf_counter() - began))
            latencies[name].append(median(play([crowd[turn]], seconds / 3)))
    for name, contender in contenders.items():
        contender.verify(players[name])

    rate, ms = ({name: median(each[name]) for name in kinds} for each in (rates, latencies))
    many, one = f"Answers, {CLIENTS} clients", "An answer, one client"
    rows = [
        faster(many, rate[OURS], "/s", POTATO, rate[POTATO], 10),
        faster(many, rate[OURS], "/s", STUDIO, rate[STUDIO], None),
        faster(many, rate[OURS], "/s", BARE, rate[BARE], 0.75),
        faster(one, ms[OURS], "ms", POTATO, ms[POTATO], None),
        faster(one, ms[OURS], "ms", STUDIO, ms[STUDIO], None),
        within(one, ms[OURS], "ms", BARE, ms[BARE], 1.5),
    ]
    spread = ", ".join(f"{name} {min(each):.0f}–{max(each):.0f}" for name, each in rates.items())
    return f"{markdown(rows)}\n\nAnswers a second, from the worst round to the best: {spread}."
