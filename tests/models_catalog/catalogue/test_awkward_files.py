"""Files as other programs write them, given to the commands."""

import gzip
from io import StringIO

import polars as pl
import pytest
from django.core.management import CommandError, call_command

from models_catalog.models import Catalogue, Movie
from tests.models_catalog.catalogue.releases import CSV, write_release

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def test_the_summary_shows_an_assumed_encoding_and_the_option_corrects_it(tmp_path):
    folder = write_release(tmp_path / "mac", CSV, "mac-roman")
    assert "movies.csv as Windows-1252: Zo‘" in run("import_movielens", folder)
    run("import_movielens", folder, "--encoding", "mac-roman")
    assert Movie.objects.get(id=2).title == '"Zoë": A Life'


@pytest.mark.parametrize(
    "command",
    [
        "import_movielens x", "import_metadata x", "import_model x y", "import_labels x y",
        "evaluate_models", "build_models",
    ],
)  # fmt: skip
def test_every_command_that_reads_a_table_takes_an_encoding(command):
    with pytest.raises(CommandError, match="There is no encoding 'klingon'"):
        run(*command.split(), "--encoding", "klingon")


def test_a_release_may_be_in_other_formats_with_genres_joined_by_commas(tmp_path):
    movies = {"movieId": [1, 2], "title": ["Up", "Heat"], "genres": ["Comedy, Drama", None]}
    pl.DataFrame(movies).write_parquet(tmp_path / "movies.parquet")
    (tmp_path / "ratings.csv.gz").write_bytes(gzip.compress(CSV["ratings.csv"].encode()))
    assert "2 movies and 3 ratings" in run("import_movielens", tmp_path)
    assert [movie.genres for movie in Movie.objects.order_by("id")] == [["Comedy", "Drama"], []]


def test_users_may_have_any_id_and_blank_ratings_are_counted(tmp_path):
    users = ["u_1", "U_1", "76561197960265728", "76561197960265729", "12e3", "12000", "9" * 30]
    rows = [f"{user},{movie},4" for movie in (1, 2) for user in users]
    ratings = "\n".join(["userId,movieId,rating", *rows, "12000.0,5,3", "u_1,5,"])
    summary = run("import_movielens", write_release(tmp_path, CSV | {"ratings.csv": ratings}))
    assert "15 ratings by 7 users. Left out 1 blank rating." in summary


def test_user_ids_that_a_spreadsheet_rounded_are_refused(tmp_path):
    ratings = "userId,movieId,rating\n7.65612E+16,1,4\n"
    with pytest.raises(CommandError, match=r"line 2: userId is '7\.65612E"):
        run("import_movielens", write_release(tmp_path, CSV | {"ratings.csv": ratings}))
    assert not Catalogue.objects.exists()


def test_metadata_may_hold_lists_and_minutes(tmp_path):
    run("import_movielens", write_release(tmp_path))
    file = tmp_path / "facts.csv"
    file.write_text("movieId,cast,writer,runtime\n1,\"['Ann Ash', 'Bo Birch']\",[],95 min\n")
    run("import_metadata", file)
    movie = Movie.objects.get(id=1)
    assert (movie.cast, movie.writers, movie.runtime) == (["Ann Ash", "Bo Birch"], [], 95)
