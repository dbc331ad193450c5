"""Reading an owner's table of items into unsaved `Movie` rows, which have no number yet."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from models_catalog.catalogue.own.mapping import column
from models_catalog.catalogue.own.options import Given, Options
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.progress import Progress, silent
from models_catalog.tables import LINE, Kind, Table, read_blocks

MAX_ITEMS, MAX_ITEMS_BYTES = 500_000, 256 * 1024**2
MAX_KEY_LENGTH, MAX_TITLE_LENGTH, MAX_SHOWN_LENGTH = 200, 500, 500
MAX_POPULARITY = 2**31 - 1
# A spreadsheet saves a long number as 9.78044E+12, and its last digits are gone.
ROUNDED = r"^\d[.,]\d+[eE]\+\d+$"
YEAR = re.compile(r"^\d{1,4}(?=([.,]0+)?$)|(?<![-\d])\d{4}\b|(?<=\d-)\d{4}$")


def read_items(
    file: Given, options: Options, progress: Progress = silent
) -> tuple[list[Movie], int]:
    """The items, and how many rows merely repeated one. `poster_url` is the cell as written."""
    frames, rows = [], 0
    for frame in _blocks(file, options, progress):
        frames.append(frame)
        if (rows := rows + frame.height) > MAX_ITEMS:
            raise InputError(f"{file.name} has over {MAX_ITEMS:,} items, which is the limit.")
    frame = pl.concat(frames).filter(pl.struct(pl.exclude(LINE)).is_first_distinct())
    Table(file.name, frame).refuse(
        ~pl.col("key").is_first_distinct(),
        "the id {key} is also on an earlier line, with other values. Keep one of the two.",
    )
    return _items(frame, options), rows - frame.height


def first_items(file: Given, options: Options, count: int) -> list[Movie]:
    return _items(next(_blocks(file, options, silent)).head(count), options)


def _blocks(file: Given, options: Options, progress: Progress) -> Iterator[pl.DataFrame]:
    others = [options.year, options.image, *options.text, *options.categories, *options.show]
    columns = {heading: column(heading) for heading in others if heading}
    if options.popularity:
        columns[options.popularity] = column(options.popularity, Kind.NUMBER)
    columns |= {heading: column(heading, filled=True) for heading in (options.id, options.title)}
    for block in read_blocks(
        file.path, list(columns.values()), file.name, max_bytes=MAX_ITEMS_BYTES, progress=progress
    ):
        frame = block.frame.with_columns(
            key=columns[options.id].name, title=columns[options.title].name
        )
        table = Table(file.name, frame)
        for name, most in (("key", MAX_KEY_LENGTH), ("title", MAX_TITLE_LENGTH)):
            cause = f"the {name.replace('key', 'id')} is longer than {most} characters."
            table.refuse(pl.col(name).str.len_chars() > most, cause)
        table.refuse(
            pl.col("key").str.contains(ROUNDED),
            "the id {key} looks like a long number that a spreadsheet has rounded. "
            "Export that column again as text, or take the ids from another.",
        )
        yield frame


def _items(frame: pl.DataFrame, options: Options) -> list[Movie]:
    counts = [0] * frame.height
    if options.popularity:
        counts = _as_counts(frame[column(options.popularity).name].cast(pl.Float64, strict=False))
    rows = frame.iter_rows(named=True)
    return [_item(row, count, options) for row, count in zip(rows, counts, strict=True)]


def _item(row: dict[str, Any], count: int, options: Options) -> Movie:
    def cell(heading: str) -> str:
        value = row.get(column(heading).name)
        return f"{value:.15g}" if isinstance(value, float) else value or ""

    year = YEAR.search(cell(options.year))
    shown = {heading: cell(heading) for heading in options.show}
    shown |= {name: ", ".join(_split(shown[name])) for name in options.categories if name in shown}
    categories = (name for heading in options.categories for name in _split(cell(heading)))
    return Movie(
        key=row["key"],
        title=" ".join(row["title"].split()),
        year=(year and int(year[0])) or None,
        plot="\n".join(filter(None, map(cell, options.text))),
        genres=list(dict.fromkeys(categories)),
        shown=[[heading, text[:MAX_SHOWN_LENGTH]] for heading, text in shown.items() if text],
        poster_url=cell(options.image),
        rating_count=count,
    )


def _split(cell: str) -> list[str]:
    """Names joined by "|", or else by commas or semicolons, perhaps written as ['a', 'b']."""
    bracketed = cell.startswith("[") and cell.endswith("]")
    names = re.split(r"\|" if "|" in cell else r"[,;](?!\s*[JS]r\b)", cell)
    return list(filter(None, (name.strip(" []'\"" if bracketed else None) for name in names)))


def _as_counts(popularity: pl.Series) -> list[int]:
    """Counts stay as they are. Of other numbers, only their order is kept."""
    known = popularity.drop_nulls()
    if not ((known % 1 == 0) & known.is_between(0, MAX_POPULARITY)).all():
        popularity = popularity.rank("dense")
    return popularity.fill_null(0).cast(pl.Int64).to_list()
