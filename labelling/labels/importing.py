"""Adding labels that were collected elsewhere. It imports polars: import it where it is used."""

from pathlib import Path

import numpy as np
import polars as pl
from django.db.models import Case, F, When

from labelling.analysis.stats.classical import equal_exposure
from labelling.analysis.table import ANSWERS
from labelling.labels.answers import KEY, PAIR
from labelling.labels.columns import position_in, read_columns
from labelling.labels.names import from_elsewhere
from labelling.labels.reading import LabelFile, read_label_file
from labelling.labels.storing import land, stage, staging
from labelling.labels.summary import ImportSummary
from labelling.models import Label, Origin, Study
from models_catalog.errors import InputError
from models_catalog.models import catalogue_noun, is_own_catalogue
from models_catalog.progress import Progress, silent
from models_catalog.tables import Table

# A declaration is refused if one model has this many times another's pairs, and not by chance.
UNEVEN, NOT_BY_CHANCE = 1.5, 1e-6


def import_labels(
    study: Study,
    path: Path | str,
    progress: Progress = silent,
    *,
    file_name: str | None = None,
    uniform: bool = False,
) -> ImportSummary:
    """Add all of a file's answers, or none. `file_name` is what errors call an upload.

    `uniform` declares that every pair in the study's pooled lists had the same chance.
    """
    study.require_unconcluded()
    if uniform and study.stops_by_itself:
        raise InputError(
            f"{study} deals its own pairs unevenly, so only its own answers decide. An earlier "
            "study can still serve as a new study's assistant."
        )
    file = read_label_file(path, progress, file_name, anonymous=False)
    answered = _answers(study, file)
    rows = _ranked(study, from_elsewhere(answered, study), progress)
    if uniform:
        _require_even(study, rows, file.table.name)
    with staging(study, uniform) as batch:
        compared = rows.join(_stored(study), on=KEY, how="left", maintain_order="left")
        same = (pl.col("answer") == pl.col("before")) & (pl.col("uniform") == int(uniform))
        news = compared.filter(~same.fill_null(False))
        stage(batch, news, progress)
        land(batch, rows, replaced=news["label"].drop_nulls().to_list())
    return ImportSummary(
        file,
        uniform=uniform,
        participants=rows["participant"].n_unique(),
        added=news["label"].null_count(),
        changed=news["label"].count(),
        unchanged=len(rows) - len(news),
        unproposed=len(rows.filter(ranks=bytes(len(study.builds)))),
        excluded=rows.filter("excluded")["participant"].n_unique(),
        unanswered=len(file.table.frame) - len(answered.frame),
        own=len(answered.frame) - len(rows),
    )


def _answers(study: Study, file: LabelFile) -> Table:
    table = Table(file.table.name, file.table.frame.drop_nulls("answer"))
    if study.simulated:
        table.refuse(
            ~pl.col("simulated"), f"the answer is not simulated, but the study {study} is."
        )
    else:
        table.refuse(pl.col("simulated"), f"the answer is simulated, but {study} is a real study.")
    if table.frame.is_empty():
        ids = "its ids, as they were imported" if is_own_catalogue() else "MovieLens ids"
        raise InputError(
            f"{table.name} has no answer that counts on two different {catalogue_noun().plural} "
            f"of the catalogue. movie_id and candidate_id must be {ids}."
        )
    return table


def _ranked(study: Study, answers: pl.DataFrame, progress: Progress) -> pl.DataFrame:
    """Add the `depth` and `ranks` that dealing would have given. Other pairs get ranks of 0."""
    by_movie = answers.group_by("movie_id").agg(pl.col("candidate_id").unique())
    nowhere, rows = bytes(len(study.builds)), []
    for number, (movie, candidates) in enumerate(by_movie.iter_rows()):
        progress("Finding the pairs in the models' lists", number, len(by_movie))
        pool = study.pools.of(movie)
        rows += [(movie, id, pool.depth, pool.ranks.get(id, nowhere)) for id in candidates]
    schema = {**dict.fromkeys([*PAIR, "depth"], pl.Int32), "ranks": pl.Binary}
    return answers.join(pl.DataFrame(rows, schema, orient="row"), on=PAIR, maintain_order="left")


def _require_even(study: Study, rows: pl.DataFrame, name: str) -> None:
    packed = b"".join(rows.unique(PAIR)["ranks"])
    pairs = (np.frombuffer(packed, np.uint8).reshape(-1, len(study.builds)) > 0).sum(axis=0)
    p = equal_exposure(pairs)["p"]
    if p is not None and p < NOT_BY_CHANCE and pairs.max() > UNEVEN * pairs.min():
        most, least = (study.model_names[model] for model in (pairs.argmax(), pairs.argmin()))
        raise InputError(
            f"{name} is not a uniform sample of this study's lists: {pairs.max():,} of its pairs "
            f"are {most}'s, and only {pairs.min():,} are {least}'s. Import it without declaring so."
        )


def _stored(study: Study) -> pl.DataFrame:
    people = study.participants.filter(origin=Origin.IMPORTED)
    columns = read_columns(
        Label.objects.given().filter(task__participant__in=people),
        label=F("id"),
        participant=F("task__participant"),
        movie_id=F("task__movie"),
        candidate_id=F("candidate"),
        before=position_in("answer", ANSWERS),
        uniform=Case(When(batch__uniform=True, then=1), default=0),
    )
    names = {
        "participant": dict(people.values_list("id", "username")),
        "before": dict(enumerate(ANSWERS)),
    }
    return pl.DataFrame(columns).with_columns(
        pl.col(PAIR).cast(pl.Int32),
        *(pl.col(c).replace_strict(texts).cast(pl.String) for c, texts in names.items()),
    )
