"""The scoreboard's report, made fit to publish."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from labelling.analysis.report.shapes import Report
from labelling.analysis.scored import score
from labelling.analysis.stats.clustered import Interval, Precisions
from labelling.labels.loading import load_ledger
from labelling.results.export.source import Source
from labelling.results.report import build_report

# Turns (similar, not similar, skip) into (not similar, the rest, 0), whose precision is the FDR.
AS_FDR = np.array([[0, 1, 0], [1, 0, 0], [0, 1, 0]])


@dataclass(frozen=True)
class Findings:
    report: Report
    # By model; clustered as those of precision are.
    fdr_intervals: dict[str, Interval | None]
    caveat: str

    @classmethod
    def read(cls, source: Source) -> Self:
        study = source.study
        scored = score(study, load_ledger(study))
        report, tasks = build_report(study, scored), scored.tasks
        report["playing"] = {"count": 0, "latest": []}
        for row in report["excluded"]["reasons"]:
            row["reason"] = source.redact(row["reason"])
        if survey := report["survey"]:
            survey["latest_comments"] = list(map(source.redact, survey["latest_comments"]))
        rates = Precisions(tasks.participant, tasks.movie, tasks.counts @ AS_FDR)
        intervals = {build.name: rates.interval(n) for n, build in enumerate(study.builds)}
        return cls(report, intervals, source.caveat)
