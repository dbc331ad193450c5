"""A lecture hall joins a study that has just been started, through its pages, and each person
answers every three seconds while an admin watches the scoreboard. The export is checked against
the acknowledged answers."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Event

from benchmarks.speed.bench import Bench
from benchmarks.speed.studies import real_study
from benchmarks.speed.table import at_most, markdown, p95, plain
from benchmarks.speed.visitors import Admin, Participant, staleness, verify_export

PACE_SECONDS = 3


def run(bench: Bench) -> str:
    # The full run lasts until the first to join are into their second task.
    people, joining, seconds = bench.size((300, 30, 80), (12, 3, 12))
    lab = bench.install(real_study(bench))
    lab.serve()
    admin, stop = Admin(lab), Event()
    admin.open_scoreboard()
    joined: list[Participant] = []
    join_ms: list[float] = []
    began = time.monotonic()

    def take_part(place: int) -> None:
        due = began + joining * place / people
        _sleep_until(due)
        joined.append(participant := Participant(lab, place, pages=True))
        participant.start(participant.pick())
        join_ms.append((time.monotonic() - due) * 1000)
        while (due := due + PACE_SECONDS) < began + seconds:
            _sleep_until(due)
            participant.answer()

    with ThreadPoolExecutor(people + 1) as pool:
        watching = pool.submit(admin.watch, stop)
        try:
            visits = [pool.submit(take_part, place) for place in range(people)]
            errors = [visit.exception() for visit in visits]
        finally:
            stop.set()
    errors = [error for error in [*errors, watching.exception()] if error]
    for error in errors[:5]:
        print(repr(error), file=sys.stderr)
    stalest = max(staleness(joined, admin))
    verify_export(lab, joined)
    answers = [ms for participant in joined for ms in participant.answer_ms]
    return markdown(
        [
            at_most(f"Errors, {people} people joining in {joining} s", len(errors), "", 0),
            at_most(f"An answer, p95 of {len(answers):,}", p95(answers), "ms", 100),
            plain("An answer, median", median(answers), "ms"),
            plain("An answer, slowest", max(answers), "ms"),
            plain("Every request from the link to the first card, p95", p95(join_ms), "ms"),
            at_most("The longest until an answer showed on the scoreboard", stalest, "s", 2),
            plain("Redrawing the scoreboard, median", median(admin.redraw_ms), "ms"),
        ]
    )


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))
