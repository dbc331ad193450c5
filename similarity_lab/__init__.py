"""Similarity Lab. Importing it needs no settings, no database and no Django."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from labelling.analysis.report.shapes import Report

__all__ = ["analyse"]


def analyse(path: Path | str) -> "Report":
    """The figures of `report --json`, computed afresh from an export's folder or zip."""
    # Every command and web worker imports this package, and most never need polars or SciPy.
    from labelling.analysis.bundle import analyse_bundle

    return analyse_bundle(Path(path).expanduser())
