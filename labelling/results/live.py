"""The report as the scoreboard serves it.

A small study's is computed for each request. A large study's is kept fresh by a thread, which
stops once nobody is looking.
"""

import json
import threading
import time
from dataclasses import dataclass
from hashlib import sha256

from django.db import connection

from labelling.analysis.report.shapes import Report
from labelling.analysis.scored import score
from labelling.analysis.stats.counts import Pairs
from labelling.labels.loading import SMALL_CARDS, fresh_ledger
from labelling.models import Card, Study
from labelling.results.report import build_report

# Refreshes start this many times their own duration apart, within these bounds in seconds.
SPACING, SOONEST, LATEST = 12, 0.5, 3.0
IDLE_SECONDS = 60


@dataclass(frozen=True)
class Snapshot:
    report: Report
    pairs: Pairs
    version: str  # equal for equal reports, in any process


class Watcher(threading.Thread):
    def __init__(self, study: Study) -> None:
        super().__init__(name=f"scoreboard of {study.slug}", daemon=True)
        self.study_id = study.pk
        self.snapshot = _snapshot(study)
        self.asked_at = time.monotonic()
        self.stopped = threading.Event()

    def run(self) -> None:
        pause = SOONEST
        try:
            while not self.stopped.wait(pause) and time.monotonic() - self.asked_at < IDLE_SECONDS:
                began = time.monotonic()
                study = Study.objects.filter(pk=self.study_id).first()
                if study is None:
                    return
                self.snapshot = _snapshot(study)
                took = time.monotonic() - began
                pause = min(max(took * SPACING, SOONEST), LATEST) - took
        finally:
            del watchers[self.study_id]
            connection.close()


watchers: dict[int, Watcher] = {}
_starting = threading.Lock()


def live_snapshot(study: Study) -> Snapshot:
    watcher = watchers.get(study.pk)
    if watcher is None:
        if not Card.objects.filter(task__participant__study=study)[SMALL_CARDS:].exists():
            return _snapshot(study)
        with _starting:
            if (watcher := watchers.get(study.pk)) is None:
                watcher = watchers[study.pk] = Watcher(study)
                watcher.start()
    watcher.asked_at = time.monotonic()
    return watcher.snapshot


def _snapshot(study: Study) -> Snapshot:
    scored = score(study, fresh_ledger(study))
    report = build_report(study, scored)
    return Snapshot(report, scored.pairs, sha256(json.dumps(report).encode()).hexdigest()[:16])
