"""Working out what a file adds to a study."""

from pathlib import Path

import polars as pl
from django.db.models import F

from labelling.errors import Conflict
from labelling.labels.answers import KEY, PAIR
from labelling.labels.columns import position_in, read_columns
from labelling.labels.reading import read_answers
from labelling.labels.snapshot import read_snapshot
from labelling.labels.storing import replace_participants
from labelling.labels.summary import ImportSummary
from labelling.models import Answer, Card, Origin, Status, Study
from labelling.studies.changes import FINAL
from labelling.studies.creating import pool_for
from models_catalog.progress import Progress, silent


def import_labels(
    study: Study, path: Path | str, progress: Progress = silent, *, file_name: str | None = None
) -> ImportSummary:
    """Add all of a file's answers, or none. `file_name` is what errors call an upload."""
    if study.status == Status.CLOSED and not study.simulated:
        raise Conflict(FINAL, "closed")
    rows, left_out = read_answers(study, path, file_name, progress)
    with read_snapshot():
        known = _imported_participants(study)
        stored = _stored_answers(study, known)
    compared = rows.join(stored.rename({"answer": "before"}), on=KEY, how="left")
    news = compared.filter(pl.col("answer").ne_missing(pl.col("before")))

    people = (
        rows.select("participant", "exclusion_reason")
        .unique("participant", keep="first", maintain_order=True)
        .join(known, on="participant", how="left", maintain_order="left")
    )
    newly_excluded = pl.col("exclusion_reason").is_not_null() & ~pl.col("was_excluded")
    has_news = pl.col("participant").is_in(news["participant"].unique().implode())
    affected = people.filter(has_news | newly_excluded)
    earlier = stored.join(rows, on=KEY, how="anti", maintain_order="left")
    answers = _ranked(study, pl.concat([earlier, rows.select(earlier.columns)]), progress)
    if len(affected):
        whole = answers.join(affected, on="participant", how="semi", maintain_order="left")
        replace_participants(study, affected, whole, progress)

    added = news["before"].null_count()
    unproposed = answers.tail(len(rows)).filter(ranks=bytes(len(study.builds)))
    return ImportSummary(
        participants=len(people),
        added=added,
        changed=len(news) - added,
        unchanged=len(rows) - len(news),
        unproposed=len(unproposed),
        excluded=people["exclusion_reason"].count(),
        left_out=left_out,
    )


def _imported_participants(study: Study) -> pl.DataFrame:
    imported = study.participants.filter(origin=Origin.IMPORTED)
    rows = imported.values_list("id", "username", "exclusion_reason")
    schema = {"old_id": pl.Int64, "participant": pl.String, "was_excluded": pl.Boolean}
    return pl.DataFrame([(id, name, bool(why)) for id, name, why in rows], schema, orient="row")


def _stored_answers(study: Study, known: pl.DataFrame) -> pl.DataFrame:
    cards = Card.objects.labels().filter(
        task__participant__study=study, task__participant__origin=Origin.IMPORTED
    )
    columns = read_columns(
        cards,
        card=F("id"),
        old_id=F("task__participant"),
        movie_id=F("task__movie"),
        candidate_id=F("candidate"),
        answer=position_in("answer", Answer.values),
    )
    answer = pl.col("answer").replace_strict(dict(enumerate(Answer.values)), return_dtype=pl.String)
    rows = pl.DataFrame(columns).join(known, on="old_id").sort("card")
    return rows.select("participant", pl.col(PAIR).cast(pl.Int32), answer)


def _ranked(study: Study, answers: pl.DataFrame, progress: Progress) -> pl.DataFrame:
    """Add the `depth` and `ranks` that dealing would have given. Other pairs get ranks of 0."""
    by_movie = answers.group_by("movie_id").agg(pl.col("candidate_id").unique())
    nowhere, rows = bytes(len(study.builds)), []
    for number, (movie, candidates) in enumerate(by_movie.iter_rows()):
        progress("Finding the pairs in the models' lists", number, len(by_movie))
        pool = pool_for(study, movie)
        rows += [(movie, id, pool.depth, pool.ranks.get(id, nowhere)) for id in candidates]
    schema = {**dict.fromkeys([*PAIR, "depth"], pl.Int32), "ranks": pl.Binary}
    return answers.join(pl.DataFrame(rows, schema, orient="row"), on=PAIR, maintain_order="left")
