"""From a user's file to clean answers: one row for each participant and pair."""

from pathlib import Path

import polars as pl
from django.db.models import QuerySet

from labelling.labels.answers import (
    KEY,
    MARKS,
    PAIR,
    PARTICIPANT_HEADINGS,
    PREFIX,
    understood,
    without_repeats,
)
from labelling.labels.summary import LeftOut
from labelling.models import Origin, Participant, Study
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie
from models_catalog.progress import Progress
from models_catalog.tables import Column, Kind, Table, read_table

# Our own export of a million answers takes about 160 MB.
MAX_BYTES = 500 * 1024**2
# Leaves room for the prefix, twice, in a username.
MAX_NAME = 100
COLUMNS = [
    Column("participant", aliases=PARTICIPANT_HEADINGS),
    Column("movie_id", Kind.ID),
    Column("candidate_id", Kind.ID, ("similar_movie_id",)),
    Column("answer", aliases=("label",), allow_empty=True),
    *MARKS,
]


def read_answers(
    study: Study, path: Path | str, name: str | None, progress: Progress
) -> tuple[pl.DataFrame, LeftOut]:
    """Rows of `KEY`, `answer` and `exclusion_reason`, with `participant` as it is stored."""
    catalogue = Catalogue.require()
    table = read_table(path, COLUMNS, name=name, max_bytes=MAX_BYTES, progress=progress)
    progress("Checking answers")
    table.refuse(
        pl.col("participant").str.len_chars() > MAX_NAME,
        f"the participant's name is longer than {MAX_NAME} characters.",
    )
    table = understood(table, catalogue)
    if study.simulated:
        table.refuse(
            ~pl.col("simulated"), f"the answer is not simulated, but the study {study} is."
        )
    else:
        table.refuse(pl.col("simulated"), f"the answer is simulated, but {study} is a real study.")
    answered = table.frame.drop_nulls("answer")

    movies = pl.Series(list(Movie.objects.values_list("id", flat=True)), dtype=pl.Int32).implode()
    known = answered.filter(pl.all_horizontal(pl.col(PAIR).is_in(movies)))
    pairs = known.filter(pl.col("movie_id") != pl.col("candidate_id"))
    distinct = without_repeats(Table(table.name, pairs))
    if distinct.is_empty():
        raise InputError(
            f"{table.name} has no answer on two different movies of the catalogue. "
            "movie_id and candidate_id must be MovieLens ids."
        )
    rows = _from_elsewhere(distinct, study)
    ids = pl.concat([answered["movie_id"], answered["candidate_id"]]).unique().sort()
    return rows.select(*KEY, "answer", "exclusion_reason"), LeftOut(
        unanswered=len(table.frame) - len(answered),
        unknown=len(answered) - len(known),
        self_pairs=len(known) - len(pairs),
        duplicates=len(pairs) - len(distinct),
        own=len(distinct) - len(rows),
        unknown_ids=ids.filter(~ids.is_in(movies)).to_list(),
    )


def _from_elsewhere(rows: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Drop what would count twice or undo a withdrawal, and give the rest their stored names."""
    name = pl.col("participant")
    accounts = study.participants.filter(origin=Origin.ACCOUNT)
    own = pl.col("origin").eq_missing(Origin.ACCOUNT.value) & name.is_in(_usernames(accounts))
    rows = rows.filter(~own)
    # An exported name keeps its one prefix, unless that would merge two people in the file.
    keeps = name.str.starts_with(PREFIX) & ~name.str.strip_prefix(PREFIX).is_in(
        name.unique().implode()
    )
    rows = rows.with_columns(participant=pl.when(keeps).then(name).otherwise(PREFIX + name))
    return rows.filter(~name.is_in(_usernames(study.participants.exclude(withdrawn_at=None))))


def _usernames(participants: QuerySet[Participant]) -> pl.Series:
    return pl.Series(
        list(participants.values_list("username", flat=True)), dtype=pl.String
    ).implode()
