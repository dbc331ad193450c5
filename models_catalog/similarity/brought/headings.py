"""What the columns of a model's table mean, by the names that people give them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, product

import polars as pl

from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from models_catalog.tables import Column
from models_catalog.tables.batches import TableFile

# Each list of names starts with the surest.
QUERIES = ["source", "query", "seed", "anchor", "src", "from", "q"]
CANDIDATES = [
    "candidate", "similar", "target", "neighbour", "neighbor", "recommended", "recommendation",
    "rec", "related", "dst", "to", "doc", "document",
]  # fmt: skip
TMDB, SIMILAR_TMDB = "tmdbid", ["similartmdbid", "candidatetmdbid"]
ONE_OR_MANY = ["similar", "related", "recommended"]
MEASURES = {
    "rank": ["rank", "position", "ranking"],
    "score": ["score", "similarity", "similarityscore", "sim", "cosinesimilarity", "cosine"],
    "distance": ["distance", "dist", "cosinedistance", "euclideandistance", "l2distance"],
}
LISTED_MEASURES = {"score": ["scores", "similarities"], "distance": ["distances"]}
MODELS = ["model", "modelname", "algorithm", "algo", "method", "system", "run", "runid"]
VECTORS = ["vector", "embedding", "vec", "emb", "factors", "vectors", "embeddings", "features"]
DIMENSIONS = [*VECTORS, "dim", "dimension", "factor", "feature", "d", "e", "f", "v", "x"]


@dataclass(frozen=True)
class Meaning:
    """Headings as the file has them. A table has `candidates` or `dimensions`."""

    item: str
    by_tmdb_id: bool = False
    candidates: list[str] = field(default_factory=list)
    dimensions: list[str] = field(default_factory=list)
    # For `rank`, `score` and `distance`, a heading for each of `candidates`.
    measures: dict[str, list[str]] = field(default_factory=dict)
    # The headings whose cells may each hold a list.
    listed: list[str] = field(default_factory=list)
    model: str | None = None


class Vocabulary:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        nouns = ["movie", _plain(catalogue.noun), "item", "product"]
        self._items = [*_ids(nouns), "sku", "isbn", "asin"]
        self._queries = [*_ids(_with(QUERIES, nouns)), *_ids(QUERIES)]
        roles = [*CANDIDATES, *_with(CANDIDATES, [*nouns, "sku"])]
        self._candidates = _ids(roles)
        self._lists = _with(roles, ["s", "ids", _plain(catalogue.plural)])
        self._ids = [*_with(nouns, ["id"]), *self._queries, *self._items, "id", "key", TMDB]
        self._pairs = [
            (stem + first + end, stem + second + end)
            for stem, end in [*product([*self._items, "id"], [""]), *product(nouns, ["id"])]
            for first, second in zip("a1x", "b2y", strict=True)
        ]
        firsts = [first for first, _ in self._pairs]
        others = [*self._candidates, *SIMILAR_TMDB, *self._lists, *VECTORS]
        # What tells the header from any title above it.
        self.likely = [
            Column(
                "item_id" if catalogue.is_own else "movie_id",
                aliases=(*self._ids, *firsts),
                required=False,
            ),
            Column("candidate_id", aliases=tuple(others), required=False),
            Column("rank", aliases=tuple(chain(*MEASURES.values())), required=False),
        ]

    def id_heading(self, headings: Iterable[str]) -> tuple[str, bool]:
        """The column of ids in a table that has one item a row, and whether they are TMDb's."""
        heading = _Names(headings).first(self._ids) or ""
        return heading, _plain(heading) == TMDB

    def meaning(self, file: TableFile) -> Meaning:
        headings = file.headings(self.likely)
        names, (item, by_tmdb_id) = _Names(headings), self.id_heading(headings)
        one = names.first(self._candidates) if item and not by_tmdb_id else None
        # A column such as `similar` may hold titles, so TMDb's two ids come before it.
        by_tmdb = names.first(SIMILAR_TMDB) if TMDB in names else None
        if by_tmdb and not (one and _plain(one).endswith("id")):
            return names.lists(names[TMDB], True, by_tmdb)
        if one:
            return names.lists(item, False, one, is_list=_plain(one) in ONE_OR_MANY)
        if item and (cell := names.first(self._lists)):
            return names.lists(item, by_tmdb_id, cell, is_list=True)
        if item and (wide := names.first_series([*self._candidates, "top"])):
            return names.wide(item, by_tmdb_id, wide)
        if (query := names.first(self._queries)) and (one := names.first(self._items)):
            return names.lists(query, False, one)
        if item and (cell := names.first(VECTORS)):
            return Meaning(item, by_tmdb_id, dimensions=[cell], listed=[cell])
        for first, second in self._pairs:
            if not item and first in names and second in names:
                return names.lists(names[first], False, names[second])
        if item and (dimensions := names.first_series(DIMENSIONS)):
            return Meaning(item, by_tmdb_id, dimensions=dimensions)
        if item and len(series := max(names.series.values(), key=len, default=[])) > 1:
            if _holds_lists(file.name, file.first_rows(series)):
                return names.wide(item, by_tmdb_id, series)
            return Meaning(item, by_tmdb_id, dimensions=series)
        raise InputError(
            f"{file.name} needs the columns {self.usual_columns}. For vectors, it needs id and "
            f"vector, or id, dim_1, dim_2 and so on. The header has: {', '.join(headings)[:200]}."
        )

    @property
    def usual_columns(self) -> str:
        if self._catalogue.is_own:
            return f"item_id and candidate_id, with the ids of your {self._catalogue.plural}"
        return "movie_id and candidate_id (MovieLens ids), or tmdbId and similarTmdbId"


class _Names(dict[str, str]):
    """Headings, by their letters and digits alone."""

    def __init__(self, headings: Iterable[str]) -> None:
        super().__init__((_plain(heading), heading) for heading in headings)
        numbered = (re.fullmatch(r"(\D*)(\d{1,9})(\D*)", name) for name in self)
        # Numbered columns, such as rec_1 and rec_2, in order.
        self.series: dict[str, list[str]] = defaultdict(list)
        for match in sorted(filter(None, numbered), key=lambda match: int(match[2])):
            self.series[match[1] + match[3]].append(self[match[0]])

    def first(self, names: Iterable[str]) -> str | None:
        return next((self[name] for name in names if name in self), None)

    def first_series(self, stems: Iterable[str]) -> list[str]:
        return next((self.series[stem] for stem in stems if stem in self.series), [])

    def lists(self, item: str, by_tmdb_id: bool, candidate: str, is_list: bool = False) -> Meaning:
        measures = {kind: [h] for kind, names in MEASURES.items() if (h := self.first(names))}
        listed = [candidate] * is_list
        for kind, names in LISTED_MEASURES.items():
            if kind not in measures and (heading := self.first(names)):
                measures[kind] = [heading]
                listed += [heading] * is_list
        return Meaning(item, by_tmdb_id, [candidate], [], measures, listed, self.first(MODELS))

    def wide(self, item: str, by_tmdb_id: bool, candidates: list[str]) -> Meaning:
        found = {kind: self.first_series(MEASURES[kind]) for kind in LISTED_MEASURES}
        measures = {
            kind: series
            for kind, series in found.items()
            if len(series) == len(candidates) and series != candidates
        }
        return Meaning(item, by_tmdb_id, candidates, [], measures, [], self.first(MODELS))


def _holds_lists(name: str, cells: pl.DataFrame) -> bool:
    """For numbered columns whose names do not tell lists from vectors."""
    rows = [[cell for cell in row if cell] for row in cells.rows()]
    fractions = any(re.fullmatch(r"[-+]?\d*[.,]\d*[1-9]\d*([eE].*)?", c) for r in rows for c in r)
    if not fractions and all(len(set(row)) == len(row) for row in rows):
        return True
    # Headings that are other numbers may be the ids across a matrix of scores.
    if fractions and (cells.columns[0] == "0" or not cells.columns[0].isdecimal()):
        return False
    raise InputError(
        f"{name} does not show what its columns {cells.columns[0]} to {cells.columns[-1]} hold. "
        "Name them rec_1, rec_2 and so on for lists, or dim_1, dim_2 and so on for vectors."
    )


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _with(starts: Iterable[str], ends: Iterable[str]) -> list[str]:
    return [start + end for start, end in product(starts, ends)]


def _ids(names: list[str]) -> list[str]:
    return [*_with(names, ["id"]), *names]
