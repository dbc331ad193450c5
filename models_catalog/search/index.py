"""The Whoosh index of title words. Documents are numbered from the best-known movie down."""

import json
import os
import shutil
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from threading import Lock
from zlib import crc32

import numpy as np

from models_catalog.models import Movie
from models_catalog.progress import Progress
from models_catalog.search.spellings import inner_starts, spellings, without_article
from models_catalog.storage import data_path, load_arrays, save_arrays

FIELD = "words"


def write_index(movies: Iterable[Movie], progress: Progress) -> str:
    """Index the movies in a new folder, and return its name."""
    from whoosh.fields import ID, Schema
    from whoosh.index import create_in

    ranked = sorted(movies, key=lambda movie: (-movie.rating_count, movie.id))
    entries = [_entry(movie) for movie in ranked]
    documents = [sorted(filter(is_indexed, set(entry.split()))) for entry in entries]
    # Whoosh reads stored fields and its word list too slowly to rank as you type.
    frequencies = Counter(chain.from_iterable(documents))
    texts = {"entries": entries, "frequencies": dict(sorted(frequencies.items()))}
    name = save_arrays(
        "search",
        ids=np.array([movie.id for movie in ranked], np.int32),
        rating_counts=np.array([movie.rating_count for movie in ranked], np.int64),
        titles=np.array([_checksum(entry.split("|")[0].strip()) for entry in entries], np.uint32),
        texts=np.frombuffer(json.dumps(texts).encode(), np.uint8),
    )
    try:
        with create_in(str(data_path(name)), Schema(**{FIELD: ID()})).writer() as writer:
            for number, words in enumerate(documents):
                if number % 2000 == 0:
                    progress("Indexing titles", number, len(documents))
                writer.add_document(**{FIELD: words})
        for path in data_path(name).iterdir():
            with path.open("ab") as file:
                os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(data_path(name), ignore_errors=True)
        raise
    return name


def _entry(movie: Movie) -> str:
    """What a movie is found by, its names and then its year: " seven | 7 | se7en | 1995 "."""
    names = [spelling for name in (movie.title, *movie.aliases) for spelling in spellings(name)]
    if starts := inner_starts(names[0]):
        names.append(" ".join(starts))
    return f" {' | '.join(names)} | {movie.year or ''} "


def _checksum(title: str) -> int:
    return crc32(without_article(title).encode())


def is_indexed(word: str) -> bool:
    """Numbers are not: they may be years, and are looked for in the entries."""
    return word != "|" and not word.isdigit()


class TitleIndex:
    """An index opened for reading, which threads can share."""

    def __init__(self, name: str) -> None:
        from whoosh.index import open_dir

        arrays = load_arrays(name)
        texts = json.loads(arrays["texts"].tobytes())
        self.ids: list[int] = arrays["ids"].tolist()
        self.fame: list[float] = np.log1p(arrays["rating_counts"]).tolist()
        self.entries: list[str] = texts["entries"]
        self._frequencies: dict[str, int] = texts["frequencies"]
        self.vocabulary = list(self._frequencies)
        self._titles = arrays["titles"]
        self._reader, self._lock = open_dir(str(data_path(name)), readonly=True).reader(), Lock()
        self.documents_with = lru_cache(maxsize=5000)(self._documents_with)

    def completions(self, start: str) -> list[str]:
        first, end = (bisect_left(self.vocabulary, start + last) for last in ("", "\U0010ffff"))
        return self.vocabulary[first:end]

    def frequency(self, words: list[str]) -> int:
        return sum(self._frequencies[word] for word in words)

    def titled(self, title: str) -> list[int]:
        """The documents with this folded title, give or take its article."""
        documents = np.flatnonzero(self._titles == _checksum(title)).tolist()
        return [number for number in documents if without_article(title) in self.entries[number]]

    def _documents_with(self, word: str) -> list[int]:
        # A Whoosh reader keeps its place in a file, so it serves one thread at a time.
        with self._lock:
            return list(self._reader.postings(FIELD, word).all_ids())


@lru_cache(maxsize=1)
def open_index(name: str) -> TitleIndex:
    return TitleIndex(name)
