"""A table of any size whose columns are not known beforehand, read a batch at a time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TextIO

import polars as pl

from models_catalog.progress import Progress, silent
from models_catalog.tables.columns import Column
from models_catalog.tables.header import read_header
from models_catalog.tables.reader import Table, blocks_in, read_errors
from models_catalog.tables.rows import LINE, UNIT_SEPARATOR, Layout
from models_catalog.tables.text import open_text


class TableFile(ExitStack):
    """Opened, and so unpacked, once for any number of readings. Use it in a `with` statement."""

    def __init__(self, path: Path, name: str, progress: Progress = silent) -> None:
        super().__init__()
        self.path, self.name, self.progress = path, name, progress

    def headings(self, likely: Sequence[Column]) -> list[str]:
        """The header, which is the row that has most of `likely`."""
        with read_errors(self.name):
            return read_header(self._rewound(), self.name, likely)[0].header

    def batches(self, columns: Mapping[str, Column]) -> Iterator[Table]:
        """The columns under these headings."""
        headed = [_Headed(**vars(replace(c, aliases=(h,)))) for h, c in columns.items()]
        return self._read(headed, None)

    def first_rows(self, headings: Sequence[str]) -> pl.DataFrame:
        """As text."""
        columns = {h: Column(f"at{at}", allow_empty=True) for at, h in enumerate(headings)}
        rows = next(self.batches(columns)).frame.head(20).drop(LINE)
        return rows.rename(dict(zip(rows.columns, headings, strict=True)))

    def lines(self) -> Iterator[Table]:
        """Each line that is not empty, as `text`."""
        return self._read([Column("text")], Layout(UNIT_SEPARATOR, ["text"], quoted=False))

    def _read(self, columns: Sequence[Column], layout: Layout | None) -> Iterator[Table]:
        with read_errors(self.name):
            for batch in blocks_in(self._rewound(), columns, self.name, layout, self.progress):
                if batch.frame.height:
                    yield batch

    def _rewound(self) -> TextIO:
        self._text.seek(0)
        return self._text

    @cached_property
    def _text(self) -> TextIO:
        return self.enter_context(open_text(self.path, self.name, progress=self.progress))


class _Headed(Column):
    """Found by its one alias, exactly, which stays quick among thousands of columns."""

    def positions_in(self, header: list[str]) -> list[int]:
        if (heading := self.aliases[0]) not in header:
            return []
        return [position for position, cell in enumerate(header) if cell == heading]
