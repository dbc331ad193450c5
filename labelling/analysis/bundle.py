"""The report, from an exported bundle."""

import json
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from labelling.analysis.report.building import build_report
from labelling.analysis.report.shapes import MovieName, Report
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import Array, objects
from labelling.analysis.table import (
    ANSWERS,
    SAMPLINGS,
    STATUSES,
    WAYS_OF_CHOOSING,
    Judges,
    Labels,
    LabelTable,
    Tasks,
)
from models_catalog.errors import InputError

TABLES = ["labels", "participants", "movies", "survey"]
Folder = Path | zipfile.Path


def analyse_bundle(path: Path) -> Report:
    folder: Folder = next(zipfile.Path(path).iterdir()) if zipfile.is_zipfile(path) else path
    for name in ["study.json", *(f"{table}.csv" for table in TABLES)]:
        if not (folder / name).exists():
            raise InputError(f"{path} has no {name}. Export the whole bundle, or its part `card`.")
    study = json.loads((folder / "study.json").read_bytes())
    if "analysis" not in study:
        raise InputError(f"{path} does not say how its labels were sampled. Export it again.")
    rows, people, movies, survey = (
        pl.read_csv((folder / f"{table}.csv").read_bytes(), infer_schema=False) for table in TABLES
    )
    context = study["analysis"]
    # Older bundles have none.
    context.setdefault("bases", {})
    as_written = str if "catalogue" in context["plan"] else int
    # Ids may be text. The table is in the catalogue's order, so its row numbers break ties alike.
    numbers = {id: number for number, id in enumerate(movies["movie_id"])}
    names: dict[int, MovieName] = {
        numbers[id]: {"id": as_written(id), "title": title or "", "year": year and int(year)}
        for id, title, year in movies.select("movie_id", "title", "year").iter_rows()
    }
    rows = rows.with_columns(pl.col("movie_id", "candidate_id").replace_strict(numbers))
    for groups in (context["genres"], context["popularity"]):
        groups |= {label: [numbers[str(id)] for id in ids] for label, ids in groups.items()}
    models = [build["name"] for build in study["builds"]]
    table = _table(models, _judges(people, survey), rows)
    return build_report(Scored.counted(table), context, lambda ids: names)


def _judges(people: pl.DataFrame, survey: pl.DataFrame) -> Judges:
    forms = defaultdict(list)
    for row in survey.iter_rows(named=True):
        answer = int(row["rating"]) if row["rating"] else "a comment, which is withheld"
        forms[row["participant"]].append({"question": row["question"], "answer": answer})
    return Judges(
        id=np.arange(len(people)),
        name=people["participant"].to_numpy(),
        origin=people["origin"].to_numpy(),
        exclusion_reason=people["exclusion_reason"].fill_null("").to_numpy(),
        admitted=_flags(people["admitted"]),
        consented=_times(people["consented_at"]),
        completed=_times(people["completed_at"]),
        attention_passed=_numbers(people["attention_passed"]),
        attention_failed=_numbers(people["attention_failed"]),
        survey=objects(forms[name] for name in people["participant"]),
    )


def _table(models: list[str], judges: Judges, rows: pl.DataFrame) -> LabelTable:
    ids, first, task = np.unique(_numbers(rows["task_id"]), return_index=True, return_inverse=True)
    firsts = rows[first]
    tasks = Tasks(
        id=ids,
        judge=_codes(firsts["participant"], judges.name.tolist()),
        movie=_numbers(firsts["movie_id"]),
        via=_codes(firsts["chosen_via"], WAYS_OF_CHOOSING),
        depth=_numbers(firsts["depth"]),
        full_details=firsts["view"].eq_missing("full").to_numpy(),
        started=_times(firsts["task_started_at"]),
        finished=_flags(firsts["task_finished"]),
        expected=np.stack([_reals(firsts, f"expected_{name}") for name in models], axis=1),
    )
    proposers = rows["models"].fill_null("").str.split("|")
    # Where ranks are withheld, all that is known is which pairs the model proposed.
    ranks = [
        rows.get_column(f"rank_{name}", default=proposers.list.contains(name)) for name in models
    ]
    labels = Labels(
        task=task,
        position=_numbers(rows["position"]) - 1,
        candidate=_numbers(rows["candidate_id"]),
        answer=_codes(rows["answer"], ANSWERS),
        time=_times(rows["answered_at"]),
        ranks=np.stack(list(map(_numbers, ranks)), axis=1),
        sampling=_codes(rows["sampling"], SAMPLINGS),
        chance=_reals(rows, "chance"),
        weight=_reals(rows, "weight"),
        prediction=_reals(rows, "prediction"),
        status=_codes(rows["status"], STATUSES),
    )
    return LabelTable(models, judges, tasks, labels)


def _numbers(cells: pl.Series) -> Array:
    return cells.cast(pl.Int64).fill_null(0).to_numpy()


def _reals(rows: pl.DataFrame, column: str) -> Array:
    """Only an assisted study has the columns of predictions."""
    return (
        rows[column].cast(pl.Float64).to_numpy() if column in rows else np.full(len(rows), np.nan)
    )


def _flags(cells: pl.Series) -> Array:
    return cells.eq_missing("true").to_numpy()


def _times(cells: pl.Series) -> Array:
    return _numbers(cells.str.to_datetime("%Y-%m-%dT%H:%M:%S%.3fZ", time_unit="ms"))


def _codes(cells: pl.Series, names: list[str]) -> Array:
    return cells.cast(pl.Enum(names)).to_physical().cast(pl.Int64).fill_null(len(names)).to_numpy()
