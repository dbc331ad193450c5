"""From a file of any layout to the models in it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from models_catalog.similarity.brought import vectors
from models_catalog.similarity.brought.arrays import StoredArray, open_arrays
from models_catalog.similarity.brought.headings import Vocabulary
from models_catalog.similarity.brought.items import Items, LeftOut
from models_catalog.similarity.brought.pairs import TREC, table_pairs, trec_pairs
from models_catalog.similarity.brought.ranking import rank_pairs
from models_catalog.similarity.dense import nearest
from models_catalog.similarity.lists import Lists
from models_catalog.tables.batches import TableFile


@dataclass(frozen=True)
class Model:
    lists: Lists
    parameters: dict[str, Any]
    vectors: NDArray[np.float32] | None = None


# The models by their labels in the file, and what was left out of them all.
Reading = tuple[dict[str, Model], LeftOut]


def read_models(file: TableFile, ids: TableFile | None, catalogue: Catalogue) -> Reading:
    with open_arrays(file.path, file.name) as arrays:
        if arrays is not None:
            items, batches = _open_vectors(file, arrays, ids, catalogue)
            units = vectors.unit_vectors(file.name, batches, items)
    if arrays is not None:
        return _from_vectors(file, *units, items, catalogue)
    if ids and file.path.is_file():
        raise InputError(f"{file.name} is not an .npy file, so it takes no file of ids.")
    if _is_trec(file):
        return _from_pairs(file, trec_pairs(file), Items(catalogue), catalogue)
    meaning = Vocabulary(catalogue).meaning(file)
    items = Items(catalogue, meaning.by_tmdb_id)
    if meaning.candidates:
        return _from_pairs(file, table_pairs(file, meaning, items), items, catalogue)
    units = vectors.unit_vectors(file.name, vectors.table_vectors(file, meaning, items), items)
    return _from_vectors(file, *units, items, catalogue)


def _is_trec(file: TableFile) -> bool:
    # Whatever keeps it from being read as lines is told when it is read as a table.
    with suppress(InputError):
        for batch in file.lines():
            for line in batch.frame["text"].head(1):
                return bool(re.match(TREC, line))
    return False


def _open_vectors(
    file: TableFile, arrays: dict[str, StoredArray], ids: TableFile | None, catalogue: Catalogue
) -> tuple[Items, vectors.Batches]:
    if "ids" in arrays and ids:
        raise InputError(f"{file.name} holds its own ids, so it takes no file of them.")
    if "ids" in arrays:
        keys, by_tmdb_id, ids_name = vectors.array_ids(arrays["ids"]), False, arrays["ids"].name
    elif ids:
        (keys, by_tmdb_id), ids_name = vectors.file_ids(ids, Vocabulary(catalogue)), ids.name
    else:
        raise InputError(
            f"{file.name} does not say which {catalogue.noun} each row stands for.",
            on_page="Upload it with a file of ids, one a line, in the rows' order.",
            in_shell="Add --ids FILE, with one id a line, in the rows' order.",
        )
    matrix = arrays.get("vectors") or arrays[""]
    return Items(catalogue, by_tmdb_id), vectors.array_vectors(matrix, keys, ids_name)


def _from_pairs(
    file: TableFile, batches: Iterable[pl.DataFrame], items: Items, catalogue: Catalogue
) -> Reading:
    models = {
        label: Model(ranking.finish(), {"ids": items.field, "ordered_by": ranking.ordered_by})
        for label, ranking in sorted(rank_pairs(file.name, batches, items).items())
    }
    empty = [label for label, model in models.items() if not len(model.lists.movie_ids)]
    if empty or not models:
        whose = f"{empty[0][:50]!r} in {file.name}" if len(models) > 1 else file.name
        raise InputError(
            f"{whose} pairs no two {catalogue.plural} of the catalogue. {_unknown(items)}"
            f"It needs the columns {Vocabulary(catalogue).usual_columns}."
        )
    return models, items.left_out


def _from_vectors(
    file: TableFile,
    positions: NDArray[np.int32],
    units: NDArray[np.float32],
    items: Items,
    catalogue: Catalogue,
) -> Reading:
    if len(positions) < 2:
        raise InputError(
            f"{file.name} has vectors for no two {catalogue.plural} of the catalogue. "
            f"{_unknown(items) or 'A vector of zeros counts as none.'}"
        )
    lists, rows = items.under_ids(nearest(positions, units, file.progress))
    parameters = {"ids": items.field, "ordered_by": "cosine", "dimensions": units.shape[1]}
    return {"": Model(lists, parameters, units[rows])}, items.left_out


def _unknown(items: Items) -> str:
    examples = ", ".join(items.left_out.unknown_ids)
    return examples and f"The catalogue has no id such as {examples}. "
