"""Adding a model from a file of its lists or its vectors."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.models import User
from django.utils.text import slugify

from models_catalog.errors import InputError, keeping
from models_catalog.models import Build, Catalogue
from models_catalog.progress import Progress, silent
from models_catalog.similarity.brought.items import LeftOut
from models_catalog.similarity.brought.reading import read_models
from models_catalog.similarity.builds import TMDB_MODELS, catalogue_inputs, overlaps, save_build
from models_catalog.similarity.registry import NAME, computed_models, is_learned
from models_catalog.tables.batches import TableFile
from models_catalog.wording import counted


@dataclass(frozen=True)
class Imported:
    build: Build
    # By model: the share of these pairs that it lists too, on the items that both cover.
    overlap: dict[str, float]
    plural: str

    def __str__(self) -> str:
        build, items = self.build, self.build.inputs["movies"]
        lines = [
            f"Imported {build.name}: {build.coverage:,} of {items:,} {self.plural} "
            f"have a list ({build.coverage / items:.0%})."
        ]
        if width := build.parameters.get("dimensions"):
            lines.append(f"The lists go by the cosine of vectors of {width:,} numbers.")
        elif build.parameters["ordered_by"] == "file":
            lines.append("The lists keep the file's order, as it has no rank, score or distance.")
        if self.overlap:
            shares = ", ".join(f"{name} {share:.1%}" for name, share in self.overlap.items())
            lines.append(f"Share of its pairs that other models list too: {shares}.")
        return "\n".join(lines)


@dataclass(frozen=True)
class ImportSummary:
    models: list[Imported]
    left_out: LeftOut
    noun: str

    def __str__(self) -> str:
        left_out, examples = self.left_out, ", ".join(self.left_out.unknown_ids)
        are_vectors = "dimensions" in self.models[0].build.parameters
        unit, repeated = ("vector", "an id") if are_vectors else ("pair", "an earlier one")
        causes = {
            f"with an id outside the catalogue, such as {examples}": left_out.unknown_rows,
            f"repeating {repeated}": left_out.duplicates,
            f"with the same {self.noun} twice": left_out.self_pairs,
            "of zeros": left_out.zero_vectors,
        }
        notes = [f"Left out {counted(n, unit)} {cause}." for cause, n in causes.items() if n]
        return "\n".join([*map(str, self.models), *notes])


def import_model(
    name: str,
    path: Path | str,
    progress: Progress = silent,
    *,
    file_name: str | None = None,
    ids: Path | None = None,
    ids_name: str | None = None,
    owner: User | None = None,
    require_allowed: Callable[[str], None] = lambda name: None,
) -> ImportSummary:
    """Make a build of each model in a file. `ids` names the rows of an array of vectors.

    `file_name` and `ids_name` are what to call uploads in errors and records. `require_allowed`
    may refuse any name that a build would get.
    """

    def check(name: str) -> None:
        check_name(name)
        require_allowed(name)

    check(name)
    catalogue, inputs = Catalogue.require(), catalogue_inputs()
    file = TableFile(Path(path), file_name or str(path), progress)
    ids_file = TableFile(ids, ids_name or str(ids), progress) if ids else None
    with file, ids_file or nullcontext():
        models, left_out = read_models(file, ids_file, catalogue)
    names = _names(name, list(models), file.name)
    for each in names:
        check(each)
    inputs |= {"file": Path(file.name).name, "sha256": _digest(file.path)}
    if ids_file:
        inputs |= {"ids_file": Path(ids_file.name).name, "ids_sha256": _digest(ids_file.path)}
    imported: list[Imported] = []
    kept: list[str] = []
    with keeping(kept):
        for each, model in zip(names, models.values(), strict=True):
            overlap = overlaps(each, model.lists)
            build = save_build(
                each,
                model.lists,
                parameters=model.parameters,
                inputs=inputs,
                from_tmdb=name in TMDB_MODELS or each in TMDB_MODELS,
                owner=owner,
                vectors=model.vectors,
            )
            imported.append(Imported(build, overlap, catalogue.plural))
            kept.append(str(imported[-1]))
    return ImportSummary(imported, left_out, catalogue.noun)


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a model. "
            "Use up to 50 lower-case letters, digits and hyphens, as in my-model."
        )
    if name in computed_models() or is_learned(name):
        raise InputError(f"{name} names a model that is computed here. Choose another name.")


def _names(name: str, labels: list[str], file_name: str) -> list[str]:
    """Each of several models is called by `name` and its label in the file."""
    if len(labels) == 1:
        return [name]
    endings = [slugify(label.replace(".", "-").replace("/", "-")) for label in labels]
    if "" in endings or len(set(endings)) < len(endings):
        raise InputError(
            f"{file_name} holds the models {', '.join(repr(label[:50]) for label in labels)}. "
            "Give each, on every row, a name that differs in its Latin letters or digits."
        )
    return [f"{name}-{ending}" for ending in endings]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
