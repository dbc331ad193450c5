"""Judged pairs, whether a study or a file brought them."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import SKIP, Array, Pairs, Table, majority, tally_pairs
from labelling.analysis.table import ANSWERS
from labelling.labels.loading import load_labels
from labelling.labels.matching import Unmatched
from labelling.models import Study
from models_catalog.errors import InputError
from models_catalog.models import catalogue_noun
from models_catalog.progress import Progress, silent
from models_catalog.similarity.builds import TMDB_MODELS


@dataclass(frozen=True)
class Judged(Table):
    """Distinct (chosen movie, candidate) pairs, each with its majority's answer."""

    movie: Array
    candidate: Array
    similar: Array
    # Whether only TMDb's lists proposed the pair.
    from_tmdb: Array


@dataclass(frozen=True)
class Labels:
    source: str
    judged: Judged
    # Pairs that were only skipped, or whose answers tie.
    undecided: int
    simulated: bool = False
    unmatched: list[Unmatched] = field(default_factory=list)
    unmatched_rows: int = 0
    self_pairs: int = 0
    # Rows that repeat their participant's answer.
    duplicates: int = 0

    def require_pairs(self) -> None:
        if not len(self.judged):
            names = "; ".join(movie["movie"] for movie in self.unmatched[:3])
            heading = catalogue_noun().heading
            hint = f" {heading} that match none of the catalogue's: {names}…" if names else ""
            raise InputError(f"No pair in {self.source} is judged similar or not similar.{hint}")


def study_labels(study: Study) -> Labels:
    """The answers that the scoreboard counts."""
    pairs = Scored.counted(load_labels(study)).pairs
    judged = _by_majority(pairs, np.array([build.from_tmdb for build in study.builds]))
    return Labels(f"study {study.slug}", judged, len(pairs) - len(judged), study.simulated)


def file_labels(
    path: Path | str, progress: Progress = silent, *, file_name: str | None = None
) -> Labels:
    """Each row is one answer. `file_name` is what to call an upload in errors and results."""
    # The console's pages load this module, and only a job needs polars.
    import polars as pl

    from labelling.labels.reading import read_label_file

    file = read_label_file(path, progress, file_name, anonymous=True)
    rows = file.table.frame.filter(~pl.col("excluded"))
    models = rows.get_column("models", default=pl.Series([""] * len(rows), dtype=pl.String))
    by_tmdb = models.fill_null("").str.split("|").list.eval(pl.element().is_in(TMDB_MODELS))
    proposers = np.stack([by_tmdb.list.any(), ~by_tmdb.list.all()], axis=1)
    answers = rows["answer"].cast(pl.Enum(ANSWERS)).to_physical().fill_null(SKIP).to_numpy()
    pairs = tally_pairs(
        rows["movie_id"].to_numpy(), rows["candidate_id"].to_numpy(), proposers, answers
    )
    judged = _by_majority(pairs, np.array([True, False]))
    return Labels(
        Path(file.table.name).name,
        judged,
        len(pairs) - len(judged),
        file.simulated,
        file.unmatched,
        file.unmatched_rows,
        file.self_pairs,
        file.duplicates,
    )


def _by_majority(pairs: Pairs, tmdb: Array) -> Judged:
    """The pairs that have one. `tmdb` says which columns of their ranks are TMDb's."""
    proposed, lead = pairs.ranks > 0, majority(pairs.counts)
    from_tmdb = np.asarray(proposed[:, tmdb].any(axis=1) & ~proposed[:, ~tmdb].any(axis=1))
    return Judged(pairs.movie, pairs.candidate, lead > 0, from_tmdb).take(lead != 0)
