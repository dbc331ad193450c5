"""Writing a table as CSV, CSV for Excel, JSON Lines or Parquet."""

from pathlib import Path

import polars as pl

from labelling.results.export.tables import ROWS_PER_BATCH, Tables
from labelling.spreadsheet import CONVERTED, FORMULA

ISO_TIME = "%Y-%m-%dT%H:%M:%S%.3fZ"


def write_csv(tables: Tables, name: str, path: Path) -> None:
    with path.open("wb") as file:
        for number, batch in enumerate(tables.batches(name)):
            batch.write_csv(file, include_header=not number, datetime_format=ISO_TIME)


def write_excel_csv(tables: Tables, name: str, path: Path) -> None:
    with path.open("wb") as file:
        for number, batch in enumerate(tables.batches(name)):
            texts = batch.select(pl.col(pl.String))
            batch.with_columns(map(_kept_as_text, texts)).write_csv(
                file,
                include_bom=not number,
                include_header=not number,
                line_terminator="\r\n",
                datetime_format="%Y-%m-%d %H:%M:%S",
            )


def _kept_as_text(cells: pl.Series) -> pl.Series:
    # Most columns repeat a few values, so only the distinct ones are examined.
    distinct = cells.unique().drop_nulls()
    safe = distinct.str.replace_all(FORMULA, "${1}'${2}").str.replace(CONVERTED, "'${1}")
    return cells if safe.equals(distinct) else cells.replace(distinct, safe)


def write_json_lines(tables: Tables, name: str, path: Path) -> None:
    with path.open("wb") as file:
        for batch in tables.batches(name):
            batch.write_ndjson(file)


def write_parquet(tables: Tables, name: str, path: Path) -> None:
    rows = tables.scan(name).with_columns(tables.public_ids(name))
    rows.sink_parquet(path, row_group_size=ROWS_PER_BATCH)


WRITERS = {
    "csv": write_csv,
    "excel": write_excel_csv,
    "jsonl": write_json_lines,
    "parquet": write_parquet,
}
