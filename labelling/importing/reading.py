"""From a user's file to clean answers: one row for each participant and pair."""

from pathlib import Path

import polars as pl
from django.db.models import QuerySet

from labelling.importing.summary import LeftOut
from labelling.models import Answer, Origin, Participant, Study
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie
from models_catalog.progress import Progress
from models_catalog.tables import LINE, Column, Kind, Table, read_table

# Our own export of a million answers takes about 160 MB.
MAX_BYTES = 500 * 1024**2
# No account's username has a colon, so the two can never be confused.
PREFIX = "imported:"
# Leaves room for the prefix, twice, in a username.
MAX_NAME = 100
MAX_REASON = 300
KEY = ["participant", "movie_id", "candidate_id"]
FLAGS = ["excluded", "simulated", "sample_data"]
COLUMNS = [
    Column("participant", aliases=("participant_id", "username", "user", "user_id", "annotator")),
    Column("movie_id", Kind.ID),
    Column("candidate_id", Kind.ID, ("similar_movie_id",)),
    Column("answer", aliases=("label",), allow_empty=True),
    *(Column(name, required=False) for name in [*FLAGS, "exclusion_reason", "origin"]),
]
YES, NO = ["yes", "y", "true", "1", "1.0", "1,0"], ["no", "n", "false", "0", "0.0", "0,0"]
BOOLEANS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
ANSWERS = {
    **dict.fromkeys(["similar", *YES], Answer.SIMILAR.value),
    **dict.fromkeys(["notsimilar", "nonsimilar", "dissimilar", *NO], Answer.NOT_SIMILAR.value),
    **dict.fromkeys(["skip", "skipped", "unsure", "dontknow"], Answer.SKIP.value),
}


def read_answers(
    study: Study, path: Path | str, name: str | None, progress: Progress
) -> tuple[pl.DataFrame, LeftOut]:
    """Rows of `KEY`, `answer` and `exclusion_reason`, with `participant` as it is stored."""
    catalogue = Catalogue.require()
    table = _understood(
        read_table(path, COLUMNS, name=name, max_bytes=MAX_BYTES, progress=progress)
    )
    progress("Checking answers")
    _check_kind_of_data(table, study, catalogue)
    _check_exclusions(table)
    answered = table.frame.drop_nulls("answer")
    _check_repeats(Table(table.name, answered))

    movies = pl.Series(list(Movie.objects.values_list("id", flat=True)), dtype=pl.Int32).implode()
    known = answered.filter(pl.all_horizontal(pl.col(KEY[1:]).is_in(movies)))
    pairs = known.filter(pl.col("movie_id") != pl.col("candidate_id"))
    distinct = pairs.unique(KEY, keep="first", maintain_order=True)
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


def _understood(table: Table) -> Table:
    """With every optional column, and with answers and flags in one spelling."""
    absent = {
        column.name: pl.lit(None, pl.String) for column in COLUMNS if column.name not in table
    }
    frame = table.frame.with_columns(**absent)
    for column in ["answer", *FLAGS]:
        spellings = frame[column].unique().drop_nulls()
        plain = spellings.str.to_lowercase().str.replace_all(r"[\s_'’]|\b-|\.$", "")
        meant = plain.replace_strict(BOOLEANS if column in FLAGS else ANSWERS, default=None)
        values = frame[column].replace_strict(spellings, meant, default=None)
        wanted = "true or false" if column in FLAGS else "similar, not_similar or skip"
        Table(table.name, frame).refuse(
            values.is_null() & frame[column].is_not_null(),
            f"{column} is {{{column}!r:.60}}. Write {wanted}.",
        )
        frame = frame.with_columns(values.alias(column))
    table.refuse(
        pl.col("participant").str.len_chars() > MAX_NAME,
        f"the participant's name is longer than {MAX_NAME} characters.",
    )
    frame = frame.with_columns(pl.col("origin").str.to_lowercase(), pl.col(FLAGS).cast(pl.Boolean))
    reason = pl.col("exclusion_reason").str.head(MAX_REASON)
    excluded = pl.col("excluded").fill_null(reason.is_not_null())
    why = pl.when(excluded).then(reason.fill_null("Excluded in the imported file"))
    return Table(table.name, frame.with_columns(excluded, exclusion_reason=why))


def _check_kind_of_data(table: Table, study: Study, catalogue: Catalogue) -> None:
    simulated = (
        pl.col("simulated").fill_null(False)
        | pl.col("origin").eq_missing(Origin.SIMULATED.value)
        # The names give a simulation away even when the marking columns were dropped.
        | pl.col("participant").str.contains(rf"^({PREFIX})*simulated-\d+$")
    )
    if study.simulated:
        table.refuse(~simulated, f"the answer is not simulated, but the study {study} is.")
    else:
        table.refuse(simulated, f"the answer is simulated, but {study} is a real study.")
    if not catalogue.is_sample:
        table.refuse(
            pl.col("sample_data"),
            "the answer is on the bundled sample, but this catalogue is real.",
        )


def _check_exclusions(table: Table) -> None:
    _with_first(table, ["participant"], "excluded").refuse(
        pl.col("excluded") != pl.col("first"),
        "{participant!r} is excluded here or on line {first_line}, but not on both. "
        "An exclusion covers all of a participant's answers; delete single rows instead.",
    )


def _check_repeats(table: Table) -> None:
    _with_first(table, KEY, "answer").refuse(
        pl.col("answer") != pl.col("first"),
        "{participant!r} answers {answer} on movies {movie_id} and {candidate_id}, "
        "but {first} on line {first_line}. Keep one of the two.",
    )


def _with_first(table: Table, key: list[str], column: str) -> Table:
    firsts = {"first": pl.first(column).over(key), "first_line": pl.first(LINE).over(key)}
    return Table(table.name, table.frame.with_columns(**firsts))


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
