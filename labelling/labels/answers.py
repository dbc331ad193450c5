"""What a file's answers and marks mean, whether it is imported or evaluated against."""

import polars as pl

from labelling.analysis.table import REASONS
from labelling.models import Answer, Origin
from labelling.models.participants import IMPORTED
from models_catalog.keys import keys_of
from models_catalog.models import Catalogue, catalogue_noun
from models_catalog.tables import LINE, Column, Table

MAX_REASON = 300
PAIR = ["movie_id", "candidate_id"]
KEY = ["participant", *PAIR]
FLAGS = ["excluded", "simulated", "sample_data"]
# An export's tables have these.
MARKS = [Column(name, required=False) for name in [*FLAGS, "exclusion_reason", "origin"]]
YES, NO = ["yes", "y", "true", "1"], ["no", "n", "false", "0"]
BOOLEANS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
ANSWERS = {
    spelling: answer.value
    for answer, spellings in {
        Answer.SIMILAR: ["similar", "ok", *YES],
        Answer.NOT_SIMILAR: ["notsimilar", "nonsimilar", "dissimilar", "notok", *NO],
        Answer.SKIP: ["skip", "skipped", "unsure", "dontknow", "tie"],
    }.items()
    for spelling in spellings
}


def understood(table: Table, catalogue: Catalogue) -> Table:
    """With `participant` and all MARKS, answers in one spelling, and the marks' full meaning.

    `simulated` and `excluded` are then true wherever any column says so, and never null.
    Rows that their own study set aside, or took after its conclusion, are dropped.
    """
    optional = ["participant", *(column.name for column in MARKS)]
    absent = {name: pl.lit(None, pl.String) for name in optional if name not in table}
    frame = _in_one_spelling(Table(table.name, table.frame.with_columns(**absent)))
    frame = frame.with_columns(pl.col("origin").str.to_lowercase(), pl.col(FLAGS).cast(pl.Boolean))
    simulated = (
        pl.col("simulated")
        | (pl.col("origin") == Origin.SIMULATED.value)
        # The names give a simulation away even when the marking columns were dropped.
        | pl.col("participant").str.contains(rf"^({IMPORTED})*simulated-\d+$")
    ).fill_null(False)
    reason = pl.col("exclusion_reason").str.head(MAX_REASON)
    frame = frame.filter(~reason.is_in(list(REASONS.values())).fill_null(False))
    excluded = pl.col("excluded").fill_null(reason.is_not_null())
    why = pl.when(excluded).then(reason.fill_null("Excluded in the imported file"))
    table = Table(table.name, frame.with_columns(simulated, excluded, exclusion_reason=why))
    if not catalogue.is_sample:
        table.refuse(
            pl.col("sample_data"),
            "the answer is on the bundled sample, but this catalogue is real.",
        )
    _with_first(table, ["participant"], "excluded").refuse(
        pl.col("excluded") != pl.col("first"),
        "{participant!r} is excluded here or on line {first_line}, but not on both. "
        "An exclusion covers all of a participant's answers; delete single rows instead.",
    )
    return table


def without_repeats(table: Table) -> pl.DataFrame:
    """One answer for each KEY. Rows that name nobody may be different people's, so they stay."""
    rows = _with_first(Table(table.name, table.frame.drop_nulls("answer")), KEY, "answer").frame
    clashes = rows.filter(pl.col("answer") != pl.col("first")).with_columns(
        *(keys_of(pl.col(side)) for side in PAIR), plural=pl.lit(catalogue_noun().plural)
    )
    Table(table.name, clashes).refuse(
        pl.col("answer").is_not_null(),
        "{participant!r} answers {answer} on {plural} {movie_id} and {candidate_id}, "
        "but {first} on line {first_line}. Keep one of the two.",
    )
    first = pl.struct(*KEY, "answer").is_first_distinct()
    return table.frame.filter(first | pl.col("participant").is_null())


def _in_one_spelling(table: Table) -> pl.DataFrame:
    frame = table.frame
    for column in ["answer", *FLAGS]:
        spellings = frame[column].unique().drop_nulls()
        plain = spellings.str.to_lowercase().str.replace_all(r"[\s_'’]|\b-|[.,]0+$|\.$", "")
        meant = plain.replace_strict(BOOLEANS if column in FLAGS else ANSWERS, default=None)
        values = frame[column].replace_strict(spellings, meant, default=None)
        wanted = "true or false" if column in FLAGS else "similar, not_similar or skip"
        table.refuse(
            values.is_null() & frame[column].is_not_null(),
            f"{column} is {{{column}!r:.60}}. Write {wanted}.",
        )
        frame = frame.with_columns(values.alias(column))
    return frame


def _with_first(table: Table, key: list[str], column: str) -> Table:
    firsts = {"first": pl.first(column).over(key), "first_line": pl.first(LINE).over(key)}
    return Table(table.name, table.frame.drop_nulls("participant").with_columns(**firsts))
