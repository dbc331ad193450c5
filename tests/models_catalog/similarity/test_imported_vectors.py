import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from sklearn.metrics.pairwise import cosine_similarity

from models_catalog.models import Build, Catalogue, Movie
from models_catalog.progress import silent
from models_catalog.similarity.builds import load_lists, load_vectors
from models_catalog.similarity.dense import TILE, nearest, unit_rows
from tests.factories import make_movies

IDS = np.random.default_rng(0).permutation(np.arange(1, 31))
VECTORS = np.random.default_rng(1).normal(size=(30, 12))


@pytest.fixture(autouse=True)
def folder(db, tmp_path, monkeypatch):
    make_movies()
    monkeypatch.chdir(tmp_path)


def bring(*arguments):
    call_command("import_model", "mine", *arguments)
    return Build.objects.newest("mine")


def write(name, *lines):
    Path(name).write_text("\n".join(map(str, lines)))
    return name


def npz(ids, vectors=VECTORS, save=np.savez):
    save("v.npz", ids=ids, vectors=vectors)
    return ["v.npz"]


def npy(ids_file, vectors=VECTORS):
    np.save("v.npy", vectors)
    return ["v.npy", "--ids", ids_file]


def npy_ids(ids):
    np.save("ids.npy", np.array(ids, bytes))
    return "ids.npy"


def table(ids, headings, cells):
    rows = [f"{id},{cells(vector)}" for id, vector in zip(ids, VECTORS.tolist(), strict=True)]
    return [write("v.csv", ",".join(["id", *headings]), *rows)]


def frame(ids, save, vectors=VECTORS):
    save(pl.DataFrame({"item_id": ids, "vector": vectors}), "v")
    return ["v"]


def spread(vector):
    return ",".join(map(str, vector))


FORMS = {
    "npz": npz,
    "compressed npz": lambda ids: npz(ids, save=np.savez_compressed),
    "huge numbers": lambda ids: npz(ids, VECTORS * 1e200),
    "npy": lambda ids: npy(write("ids.txt", *ids)),
    "by column": lambda ids: npy(write("ids.txt", "id", *ids), np.asfortranarray(VECTORS, ">f4")),
    "id table": lambda ids: npy(write("ids.csv", "title,item_id", *(f"A,{id}" for id in ids))),
    "id array": lambda ids: npy(npy_ids(ids)),
    "parquet arrays": lambda ids: frame(ids, pl.DataFrame.write_parquet),
    "parquet lists": lambda ids: frame(ids, pl.DataFrame.write_parquet, VECTORS.tolist()),
    "json lines": lambda ids: frame(ids, pl.DataFrame.write_ndjson),
    "columns": lambda ids: table(ids, [f"dim_{n}" for n in range(12)], spread),
    "numbered columns": lambda ids: table(ids, map(str, range(12)), spread),
    "json cell": lambda ids: table(ids, ["embedding"], lambda vector: f'"{json.dumps(vector)}"'),
    "numpy cell": lambda ids: table(ids, ["vector"], lambda vector: f'"{np.array(vector)}"'),
}


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_highest_cosines(form, own):
    if own:
        Catalogue.objects.update(is_own=True)
        for id in range(1, 61):
            Movie.objects.filter(id=id).update(key=f"00{100 - id}")
    build = bring(*FORMS[form]([f"00{100 - id}" if own else id for id in IDS.tolist()]))
    cosines = cosine_similarity(VECTORS) - 9 * np.eye(30)
    for id, row in zip(IDS, cosines, strict=True):
        found, scores = zip(*load_lists(build).of(id), strict=True)
        assert list(found) == IDS[np.argsort(-row)[:20]].tolist()
        assert scores == pytest.approx(np.sort(row)[::-1][:20], abs=1e-6)
    assert load_vectors(build) == pytest.approx(unit_rows(VECTORS[IDS.argsort()]), abs=1e-6)


def test_lists_are_exact_across_tiles_and_ties_go_to_the_lower_id():
    # Sixteen values of a quarter, either way, make cosines that floats hold exactly.
    units = np.random.default_rng(0).choice([-0.25, 0.25], (2 * TILE + 77, 16)).astype(np.float32)
    ids = np.arange(len(units), dtype=np.int32) * 3
    cosines = units @ units.T - 9 * np.eye(len(units))
    best = np.argsort(-cosines, kind="stable")[:, :20]
    lists = nearest(ids, units, silent)
    assert (lists.candidates == ids[best]).all()
    assert (lists.scores == np.take_along_axis(cosines, best, 1)).all()


def test_unusable_vectors_are_left_out_and_counted(capsys):
    build = bring(*npz([1, 900, 2, 1, 3], [[1, 0], [1, 0], [-1, 0], [0, 1], [0, 0]]))
    assert [load_lists(build).of(id) for id in (1, 2, 3)] == [[(2, -1)], [(1, -1)], []]
    said = capsys.readouterr().out
    assert all(f"1 vector {cause}" in said for cause in ("with an id", "repeating", "of zeros"))


def test_movies_with_one_tmdb_id_share_its_vector():
    Movie.objects.update(tmdb_id=1000 - F("id"))
    Movie.objects.filter(id=9).update(tmdb_id=998)
    build = bring(write("v.csv", "tmdbId,vector", "999,1 0", "998,0 1"))
    assert load_lists(build).candidates[:, 0].tolist() == [2, 1, 1]
    assert load_vectors(build).tolist() == [[1, 0], [0, 1], [0, 1]]


class LeavesAMark:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def pickled():
    Path("v.pkl").write_bytes(pickle.dumps(LeavesAMark()))
    return ["v.pkl"]


def cut_short(arguments):
    path = Path(arguments[0])
    path.write_bytes(path.read_bytes()[:-100])
    return arguments


def only_a_header(shape):
    with Path("v.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    return ["v.npy", "--ids", write("ids.txt", 1, 2)]


REFUSALS = {
    "is a pickle": pickled,
    "ids in v.npz holds pickled": lambda: npz(np.array([LeavesAMark()])),
    "v.npy holds pickled": lambda: npy(write("ids.txt", 1), np.array([[LeavesAMark()]])),
    "ids.npy holds pickled": lambda: np.save("ids.npy", [LeavesAMark()]) or npy("ids.npy"),
    "Add --ids FILE": lambda: npy("")[:1],
    "There is no file ids.txt": lambda: npy("ids.txt"),
    "holds its own ids": lambda: [*npz(IDS), "--ids", write("ids.txt", *IDS)],
    "takes no file of ids": lambda: [write("v.csv", "id,vector"), "--ids", write("ids.txt", 1)],
    "30 rows and ids.txt has 31 ids": lambda: npy(write("ids.txt", "film", *IDS)),
    "It has: arr_0": lambda: np.savez("v.npz", VECTORS) or ["v.npz"],
    "must be a matrix": lambda: npz(IDS, VECTORS[:, 0]),
    "at least two": lambda: npz(IDS, VECTORS[:, :1]),
    "the vector of 2 holds NaN": lambda: npz([1, 2], [[1, 0], [1, np.nan]]),
    "no id such as 101, 102": lambda: npz([101, 102], VECTORS[:2]),
    "v.npy is cut short": lambda: cut_short(npy(write("ids.txt", *IDS))),
    "v.npz is cut short": lambda: cut_short(npz(IDS)),
    "over 2,048 MB": lambda: only_a_header((2, 10**12)),
    "line 3: vector does not hold 2": lambda: [write("v.csv", "id,vector", "1,1 2", "2,1 2 3")],
    r"line 2: vector holds '\.\.\.'": lambda: [write("v.csv", "id,vector", "1,[1 ... 2]")],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_bad_vectors_are_refused_with_the_cause(cause):
    with pytest.raises(CommandError, match=cause):
        bring(*REFUSALS[cause]())
    assert not Build.objects.exists() and not Path("unpickled").exists()
