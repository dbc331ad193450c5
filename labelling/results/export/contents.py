"""Which files a study's bundle holds, and choosing among them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from labelling.models import Study
from labelling.results.export.schema import TABLES
from models_catalog.errors import InputError
from models_catalog.models import Build

FORMATS = {
    "csv": "{}.csv",
    "excel": "excel/{}.csv",
    "jsonl": "jsonl/{}.jsonl",
    "parquet": "parquet/{}.parquet",
}
PARTS = [*TABLES, "trec", "plan", "report", "card"]
FIGURES = {
    "answers": "Answers per model",
    "precision": "Precision per model",
    "fdr": "False discovery rate per model",
    "participants": "Answers per participant",
    "depth": "Precision of the first k",
}
FIGURE_FORMATS = ["pdf", "svg"]
LATEX_TABLES = ["results", "counts", "comparisons", "tests", "summary"]


@dataclass(frozen=True)
class File:
    name: str
    part: str
    # What writes it, and which of that writer's tables, models or figures it holds.
    kind: str
    subject: str = ""


@dataclass(frozen=True)
class Contents:
    """The files to write, in order. `tmdb_lists` is the experimenter's leave to reveal those."""

    study: Study
    files: list[File]
    tmdb_lists: bool

    @classmethod
    def of(cls, study: Study, tmdb_lists: bool = False) -> Self:
        if study.preview_of_id:
            raise InputError(f"{study} is a throwaway preview, so it cannot be exported.")
        runs = [build.name for build in study.builds if reveals_list(build, tmdb_lists)]
        files = [
            *(
                File(pattern.format(table), table, format, table)
                for table in TABLES
                for format, pattern in FORMATS.items()
            ),
            File("trec/qrels.txt", "trec", "qrels"),
            *(File(f"trec/{name}.run", "trec", "run", name) for name in runs),
            File("plan.html", "plan", "plan"),
            File("report.html", "report", "html"),
            File("report.json", "report", "json"),
            *(
                File(f"figures/{figure}.{format}", "report", "figure", figure)
                for figure in FIGURES
                for format in FIGURE_FORMATS
            ),
            *(File(f"latex/{table}.tex", "report", "latex", table) for table in LATEX_TABLES),
            File("README.md", "card", "card"),
            File("study.json", "card", "settings"),
            File("croissant.json", "card", "croissant"),
        ]
        return cls(study, files, tmdb_lists)

    def choose(self, parts: Collection[str] = (), formats: Collection[str] = ()) -> Self:
        """Only these parts, with tables in these formats. Formats alone mean just the tables."""
        _check("part", parts, PARTS)
        _check("format", formats, FORMATS)
        parts = parts or (TABLES if formats else PARTS)
        return self._keep(
            [
                file
                for file in self.files
                if file.part in parts
                and (file.part not in TABLES or file.kind in (formats or FORMATS))
            ]
        )

    def single(self, name: str) -> Self:
        return self._keep([file for file in self.files if file.name == name])

    def __contains__(self, name: str) -> bool:
        return any(file.name == name for file in self.files)

    def _keep(self, chosen: list[File]) -> Self:
        # Croissant metadata describes the CSV tables and holds their checksums.
        needs_csv = any(file.kind == "croissant" for file in chosen)
        files = [
            file for file in self.files if file in chosen or (needs_csv and file.kind == "csv")
        ]
        return type(self)(self.study, files, self.tmdb_lists)


def reveals_list(build: Build, tmdb_lists: bool) -> bool:
    """Whether the export gives this model's ranks, and not only which judged pairs it proposed."""
    return not build.purged_at and (tmdb_lists or not build.from_tmdb)


def split_names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _check(kind: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"An export has no {kind} {name!r}. Choose from {', '.join(known)}.")
