"""The report behind the `report` command, the scoreboard and the export."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any

from labelling.analysis.report.building import build_report
from labelling.analysis.report.machines import machine_result
from labelling.analysis.report.overlap import list_overlap
from labelling.analysis.report.shapes import Context, MovieName, Overlap, Report
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import Pairs
from labelling.labels.loading import load_labels
from labelling.labels.predictions import predictions_of
from labelling.labels.rows import is_large
from labelling.labels.snapshot import read_snapshot
from labelling.models import Conclusion, MachineKind, Study
from labelling.studies.concluding import settle
from labelling.studies.strata import load_strata
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie
from models_catalog.similarity.lists import TOP

# Scoring a large study at every poll would slow the answers.
STALE_SECONDS = 3


@dataclass(frozen=True)
class Snapshot:
    report: Report
    pairs: Pairs

    @property
    def version(self) -> str:
        """Equal for equal reports, in any process."""
        return sha256(json.dumps(self.report).encode()).hexdigest()[:16]


def study_report(study: Study, at: int | None = None) -> Report:
    """The study's results as they stand, ready for JSON; with `at`, for that many of each list."""
    if at and at > (deepest := study.depth or TOP):
        raise InputError(f"This study's lists end at {deepest}, so it has no figures at {at}.")
    return _snapshot(study, at).report


def live_snapshot(study: Study) -> Snapshot:
    """For a large study, up to `STALE_SECONDS` old."""
    if not is_large(study):
        return _snapshot(study)
    return _shared(study, study.status, study.concluded_at, time.monotonic() // STALE_SECONDS)


@lru_cache(maxsize=4)
def _shared(study: Study, *until_these_change: object) -> Snapshot:
    return _snapshot(study)


def _snapshot(study: Study, at: int | None = None) -> Snapshot:
    settle(Study.objects.get(id=study.id))
    with read_snapshot():
        study = Study.objects.get(id=study.id)
        scored, now = Scored.counted(load_labels(study)), int(time.time() * 1000)
        report = build_report(scored, context_of(study, scored), movie_names, now, at)
        return Snapshot(report, scored.pairs)


def context_of(study: Study, scored: Scored) -> Context:
    assert study.strata_id is not None
    genres, popularity = load_strata(study.strata_id)
    stored = Conclusion.objects.filter(study=study)
    amendments: Any = study.amendments.order_by("id").values_list("at", "kind", "participants")
    # An earlier study's answers are people's, so they are not shown as model-labelled.
    machines = study.machines.exclude(kind=MachineKind.STUDY).order_by("name")
    files = (build.file for build in study.builds)
    return {
        "study": {
            "slug": study.slug,
            "title": study.title,
            "status": str(study.status),
            "simulated": study.simulated,
            "sample": Catalogue.require().is_sample,
            "target_participants": study.target_participants,
        },
        "plan": study.plan,
        "gone_before": study.gone_before,
        "conclusion": stored.values_list("figures", flat=True).first(),
        "amendments": [
            {"at": at.isoformat(timespec="seconds"), "kind": kind, "participants": count}
            for at, kind, count in amendments
        ],
        "withdrawn": study.participants.exclude(withdrawn_at=None).count(),
        "overlap": None
        if study.purged
        else _overlap(study, *files, study.depth, study.among, *study.fixed_movies),
        "genres": genres,
        "popularity": popularity,
        "machines": [
            machine_result(machine.name, predictions, scored)
            for machine in machines
            if len(predictions := predictions_of(machine))
        ],
        "bases": {build.name: build.basis for build in study.builds},
        "withheld": {},
    }


def movie_names(ids: Iterable[int]) -> dict[int, MovieName]:
    rows = Movie.objects.filter(id__in=set(ids)).only("key", "title", "year")
    return {m.id: {"id": m.public_id, "title": m.title, "year": m.year} for m in rows}


@lru_cache(maxsize=32)
def _overlap(study: Study, *until_these_change: object) -> Overlap:
    return list_overlap(study.pools)
