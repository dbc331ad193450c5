"""A machine judge's answers from a file. It imports polars: import it where it is used."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from labelling.analysis.report.wording import counted
from labelling.judges.naming import judge_named
from labelling.labels.answers import PAIR, understood
from labelling.labels.predictions import Values, save_predictions, values_of
from labelling.labels.reading import COLUMNS, MAX_BYTES, id_columns, with_ids
from labelling.models import Answer, Deck, Machine, Study, Task
from labelling.studies.concluding import settled
from models_catalog.errors import InputError
from models_catalog.keys import keys_of
from models_catalog.models import Catalogue, Movie, catalogue_noun
from models_catalog.progress import Progress, silent
from models_catalog.tables import Column, Kind, Table, read_table

PROBABILITY = Column("probability", Kind.NUMBER, ("prediction", "score"), required=False)
WORTH = {Answer.SIMILAR.value: 1.0, Answer.NOT_SIMILAR.value: 0.0}


def import_predictions(
    study: Study,
    name: str,
    path: Path | str,
    progress: Progress = silent,
    *,
    file_name: str | None = None,
) -> str:
    """All of the file, or none. `file_name` is what errors call an upload."""
    judge_named(study, name)
    table = _read(study, path, progress, file_name)
    values = _pooled(study, table)
    progress("Saving predictions")
    with settled(study) as current:
        machine = judge_named(current, name)
        news, late = _news(machine, values), _known_draws(current)
        save_predictions(machine, news, shown_only=late)
    new, pooled = _count(news), _count(values)
    shown = _count({movie: news[movie] for movie in news.keys() & late})
    lines = [f"Imported {counted(new, 'prediction')} by {name}. {pooled - new:,} already there."]
    if name != current.assist:
        lines.append(f"They are shown only, as the plan does not name {name} to assist.")
    elif shown:
        dealt = f"their {catalogue_noun().plural} were dealt"
        cause = "the study has concluded" if current.concluded_at else dealt
        lines.append(f"{shown:,} of them are shown only and do not assist, as {cause}.")
    if left_out := len(table.frame) - pooled:
        lines.append(f"Rows left out as blank, skipped, repeated or in no list: {left_out:,}.")
    return "\n".join(lines)


def _read(study: Study, path: Path | str, progress: Progress, name: str | None) -> Table:
    """With `PAIR` and `value`, each of which may be null."""
    catalogue = Catalogue.require()
    columns = [PROBABILITY, *(replace(column, required=False) for column in COLUMNS)]
    columns += id_columns(catalogue)
    read = read_table(path, columns, name=name, max_bytes=MAX_BYTES, progress=progress)
    if "answer" not in read and "probability" not in read:
        raise InputError(f"{read.name} needs a column named answer or probability.")
    answer = pl.col("answer") if "answer" in read else pl.lit(None, pl.String)
    number = answer.str.replace(",", ".").cast(pl.Float64, strict=False)
    frame = read.frame.with_columns(
        value=pl.coalesce("probability", number) if "probability" in read else number,
        answer=pl.when(number.is_null()).then(answer),
    )
    table = understood(Table(read.name, frame), catalogue)
    table.refuse(~pl.col("value").is_between(0, 1), "{value} is no probability from 0 to 1.")
    if not study.simulated:
        table.refuse(pl.col("simulated"), f"the answer is simulated, but {study} is a real study.")
    said = pl.col("answer").cast(pl.String).replace_strict(WORTH, default=None)
    return Table(table.name, with_ids(table)[0].with_columns(value=pl.coalesce("value", said)))


def _pooled(study: Study, table: Table) -> Values:
    rows = table.frame.drop_nulls([*PAIR, "value"])
    named = rows.with_columns(
        *(keys_of(pl.col(side)) for side in PAIR), plural=pl.lit(catalogue_noun().plural)
    )
    Table(table.name, named).refuse(
        pl.col("value") != pl.first("value").over(PAIR),
        "{plural} {movie_id} and {candidate_id} have another answer above. Keep one of the two.",
    )
    values: Values = {}
    pools = study.pools
    for movie, ids, said in rows.group_by("movie_id").agg("candidate_id", "value").iter_rows():
        pool = pools.of(movie).ranks
        values[movie] = {id: value for id, value in zip(ids, said, strict=True) if id in pool}
    if not _count(values):
        raise InputError(f"{table.name} has no answer on a pair in the lists of {study}.")
    return values


def _news(machine: Machine, values: Values) -> Values:
    """Those that differ from what is stored. Raises if that would change a plan's assistant."""
    stored, study = values_of(machine), machine.study
    is_fixed = machine.name == study.assist and (study.plan_fixed_at or study.concluded_at)
    news: Values = {}
    for movie, by_candidate in values.items():
        before = stored.get(movie, {})
        news[movie] = {id: value for id, value in by_candidate.items() if before.get(id) != value}
        if is_fixed and (changed := news[movie].keys() & before.keys()):
            one, other = (Movie.objects.get(id=id).public_id for id in (movie, min(changed)))
            raise InputError(
                f"The plan is fixed, so the predictions of {machine} cannot change, but the file "
                f"has another for {catalogue_noun().plural} {one} and {other}. "
                "Import it under another name."
            )
    return news


def _known_draws(study: Study) -> set[int]:
    """The movies for which a file could be fitted to the cards, and so shift an estimate.

    A deck counts before it has any answer, and after its answers are withdrawn: it may serve again.
    """
    if study.concluded_at:
        return set(study.population)
    tasks = Task.objects.filter(participant__study=study).values_list("movie", flat=True)
    return {*tasks.distinct(), *Deck.objects.filter(study=study).values_list("movie", flat=True)}


def _count(values: Values) -> int:
    return sum(map(len, values.values()))
