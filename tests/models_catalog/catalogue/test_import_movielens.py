import os
import struct
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from models_catalog.catalogue.facts import save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie, Source
from models_catalog.ratings import Ratings
from models_catalog.search import search_movies
from tests.models_catalog.catalogue.releases import CSV, DAT, U, write_release, zip_release

pytestmark = pytest.mark.django_db


def state(data_dir):
    return list(Catalogue.objects.values()), list(Movie.objects.values()), set(data_dir.glob("*/*"))


def release_of(titles):
    movies = "".join(f"{id},{title}\n" for id, title in titles.items())
    ratings = f"userId,movieId,rating\n1,{min(titles)},4\n"
    return {"movies.csv": f"movieId,title\n{movies}", "ratings.csv": ratings}


@pytest.mark.parametrize("pack", [write_release, zip_release])
@pytest.mark.parametrize(
    ("files", "encoding"), [(CSV, "utf-8"), (DAT, "latin-1"), (DAT, "utf-8"), (U, "latin-1")]
)
def test_every_generation_of_release_gives_the_same_catalogue(tmp_path, pack, files, encoding):
    summary = import_movielens(pack(tmp_path / "tiny", files, encoding))
    assert str(summary) == "Imported tiny: 3 movies and 3 ratings by 2 users."
    fields = "id", "title", "year", "aliases", "genres", "rating_count", "mean_rating"
    assert list(Movie.objects.order_by("id").values_list(*fields)) == [
        (1, "The Harbour", 1999, [], ["Children", "Sci-Fi"], 2, 4.5),
        (2, '"Zoë": A Life', 2001, ["La Vie"], ["Drama"], 1, 3.0),
        (5, "Unseen", 1950, [], [], 0, None),
    ]
    assert [array.tolist() for array in vars(load_ratings()).values()] == [
        [3, 7], [1, 2, 5], [0, 1, 3], [0, 0, 1], [4, 5, 3]
    ]  # fmt: skip
    assert search_movies("zoe") == [2]


def test_duplicates_and_unknown_movies_are_counted(tmp_path):
    files = CSV | {"ratings.csv": CSV["ratings.csv"] + "7,2,1.0,9\n7,98,1,9\n7,99,1,9\n"}
    summary = import_movielens(write_release(tmp_path / "tiny", files))
    assert "Skipped 1 duplicate rating" in str(summary)
    assert "Skipped 2 ratings whose movie" in str(summary)
    assert Movie.objects.get(id=2).mean_rating == 1


@pytest.mark.parametrize(
    ("file", "row", "message"),
    [
        ("ratings.csv", "7,5,good,9\n", r"bad.zip/bad/ratings.csv, line 5: rating is 'good'"),
        ("movies.csv", "5,Other (1950),War\n", r"movies.csv, line 5: movie 5 is also on an"),
    ],
)
def test_a_failed_import_names_the_line_and_changes_nothing(tmp_path, data_dir, file, row, message):
    import_movielens(write_release(tmp_path / "good"))
    before = state(data_dir)
    with pytest.raises(CommandError, match=message):
        call_command(
            "import_movielens", zip_release(tmp_path / "bad", CSV | {file: CSV[file] + row})
        )
    assert state(data_dir) == before


@pytest.mark.parametrize("last_step", ["Reading", "Indexing", "Saving"])
def test_a_cancelled_import_changes_nothing(tmp_path, data_dir, last_step):
    def cancel(step, done=0, total=None):
        if step.startswith(last_step):
            raise KeyboardInterrupt

    import_movielens(write_release(tmp_path / "first"))
    before = state(data_dir)
    with pytest.raises(KeyboardInterrupt):
        import_movielens(zip_release(tmp_path / "second"), cancel)
    assert state(data_dir) == before


def test_another_release_keeps_facts_links_and_the_movies_it_lacks(
    tmp_path, data_dir, django_capture_on_commit_callbacks
):
    import_movielens(write_release(tmp_path / "first"))
    save_facts(Source.FILE, {1: {"plot": "Boats."}})
    revision = Catalogue.require().revision
    titles = {1: "The Harbor (1998)", 8: "Newcomer (2020)"}
    with django_capture_on_commit_callbacks(execute=True):
        summary = import_movielens(write_release(tmp_path / "second", release_of(titles)))
    assert "Kept 2 earlier movies" in str(summary)
    movies = Movie.objects.in_bulk()
    assert (movies[1].title, movies[1].plot, movies[1].imdb_id) == ("The Harbor", "Boats.", 11)
    assert {id: movie.rating_count for id, movie in movies.items()} == {1: 1, 2: 0, 5: 0, 8: 0}
    assert (search_movies("newcomer"), search_movies("unseen")) == ([8], [5])
    assert load_ratings().movie_ids.tolist() == [1, 8]
    assert Catalogue.require().revision != revision
    assert len(list(data_dir.glob("*/*"))) == 2


@pytest.mark.parametrize(
    "titles",
    [
        {1: "The Harbour (1999)", 2: "Unseen (1950)", 5: "Third (2001)"},
        {11: "The Harbour (1999)", 15: "Unseen (1950)"},
    ],
)
def test_a_release_that_numbers_its_movies_differently_is_refused(tmp_path, data_dir, titles):
    import_movielens(write_release(tmp_path / "first"))
    before = state(data_dir)
    with pytest.raises(InputError, match=r"numbers its movies differently.*SIMLAB_DATA_DIR"):
        import_movielens(write_release(tmp_path / "second", release_of(titles)))
    assert state(data_dir) == before


def test_one_id_never_turns_into_another_movie(tmp_path):
    titles = {id: f"Movie {id} (1990)" for id in range(1, 21)}
    import_movielens(write_release(tmp_path / "first", release_of(titles)))
    changed = release_of(titles | {4: "Impostor (2010)"})
    assert import_movielens(write_release(tmp_path / "second", changed)).installed.disputed == [4]
    assert Movie.objects.get(id=4).title == "Movie 4"


def test_a_movie_never_takes_the_ratings_of_another_under_its_id(tmp_path):
    titles = {id: f"Movie {id} (1990)" for id in range(4, 24)}
    import_movielens(write_release(tmp_path / "first", release_of(titles)))
    changed = release_of(titles | {4: "Impostor (2010)"})
    changed["ratings.csv"] = "userId,movieId,rating\n1,4,1\n1,5,3\n2,4,1\n3,5,4\n3,6,2\n"
    assert str(import_movielens(write_release(tmp_path / "second", changed))) == (
        "Imported second: 19 movies and 3 ratings by 2 users. Skipped 1 movie and 2 ratings under "
        "an id that names another movie here, such as 4. "
        "The earlier movie keeps such an id, without ratings."
    )
    figures = Movie.objects.order_by("id").values_list("id", "rating_count", "mean_rating")
    assert list(figures[:3]) == [(4, 0, None), (5, 2, 3.5), (6, 1, 2)]
    assert [array.tolist() for array in vars(load_ratings()).values()] == [
        [1, 3], list(range(5, 24)), [0, 1, 3], [0, 0, 1], [3, 4, 2]
    ]  # fmt: skip
    assert Catalogue.objects.values_list("rating_count", "user_count").get() == (3, 2)


def install_sample():
    movies = [Movie(id=1, title="The Harbour", year=1999)]
    install_catalogue(Catalogue.SAMPLE, movies, Ratings.from_triples([1], [1], [4], [1]))


def test_real_data_never_joins_the_sample(tmp_path):
    install_sample()
    with pytest.raises(InputError, match="never mixes"):
        import_movielens(write_release(tmp_path / "sample"))


def test_the_sample_never_joins_real_data(tmp_path):
    import_movielens(write_release(tmp_path / "sample"))
    with pytest.raises(InputError, match="never mixes"):
        install_sample()


def test_a_zip_that_unpacks_beyond_the_limit_is_refused(tmp_path):
    path = Path(zip_release(tmp_path / "bomb"))
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 3 * 1024**3)
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"Unzipped, .* the limit is 2,048 MB"):
        import_movielens(str(path))


def test_what_is_no_release_is_explained(tmp_path):
    write_release(tmp_path / "both" / "one")
    write_release(tmp_path / "both" / "two")
    for source, message in {
        "ml-21m": "The releases are ml-latest-small",
        tmp_path: "holds no MovieLens release",
        tmp_path / "both": r"several releases \(one, two\)",
        tmp_path / "both/one/movies.csv": "cannot be read as a zip",
    }.items():
        with pytest.raises(InputError, match=message):
            import_movielens(str(source))


def test_what_a_killed_import_left_is_swept_up_but_not_a_running_ones(tmp_path, data_dir):
    for name in ("unpacking-killed", "unpacking-running"):
        (data_dir / name).mkdir()
    os.utime(data_dir / "unpacking-killed", (0, 0))
    import_movielens(write_release(tmp_path / "tiny"))
    assert [path.name for path in data_dir.glob("unpacking-*")] == ["unpacking-running"]


def test_arrays_that_a_killed_import_saved_are_swept_up_but_not_those_in_use(tmp_path, data_dir):
    import_movielens(write_release(tmp_path / "tiny"))
    in_use = {*data_dir.glob("ratings/*"), *data_dir.glob("search/*")}
    for kind in ("ratings", "search"):
        (data_dir / kind / "killed").mkdir()
    for path in data_dir.rglob("*"):
        os.utime(path, (0, 0))
    with pytest.raises(InputError):
        import_movielens(str(tmp_path / "nowhere"))
    assert {*data_dir.glob("ratings/*"), *data_dir.glob("search/*")} == in_use


def test_the_summary_tells_of_ratings_on_another_scale(tmp_path):
    assert "stars" not in str(import_movielens(folder := write_release(tmp_path / "tiny")))
    (tmp_path / "tiny" / "ratings.csv").write_text("userId,movieId,rating\n1,1,10\n1,2,1\n")
    assert "from 1 to 10, which count as 0.5 to 5 stars" in str(import_movielens(folder))
