import pytest

from labelling.studies.movie_set import read_movie_set, write_movie_set
from models_catalog.catalogue.install import install_catalogue
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.ratings import Ratings

TITLES = [("Heat", 1995), ("Heat", 1972), ("The Matrix", 1999), ("300", 2006)]
TITLES += [("1", 2013), ("2", 2007), ("7", 2001), ("21", 2008), ("21", 1991)]


@pytest.fixture(autouse=True)
def movies(db):
    movies = [Movie(id=id, title=title, year=year) for id, (title, year) in enumerate(TITLES, 1)]
    install_catalogue("tiny", movies, Ratings.from_triples([1], [1], [4.0], range(1, 10)))


def test_titles_and_ids_can_be_mixed_and_what_is_written_reads_back():
    assert read_movie_set("heat (1972)\r\n\r\nMatrix, The\n300 (2006)\n2; 3")[0] == [2, 3, 4]
    assert read_movie_set(write_movie_set([1, 2, 4])) == ([1, 2, 4], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3\nHeat", "Line 2.*several"),
        ("Matrx", r"The Matrix \(1999\)"),
        ("id 300", "id 300"),
        ("1", r"title or an id.*1 \(2013\) \(id 5\).*“id 1” for Heat \(1995\)"),
        ("1, 2", "title or an id"),
        ("21", r"several.*2008.*1991"),
        ("Matrx\n3\n98, 99\nHeat", r"^Line 1: .*\nLine 3: .*98 or 99.*\nLine 4: .*$"),
        ("\n".join(["?"] * 2001), "at most 2,000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_doubtful_line_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_movie_set(text)


@pytest.mark.parametrize(
    ("text", "ids"),
    [("300", [4]), ("21 2008", [8]), ("7", [7]), ("3\n4", [3, 4]), ("1, 3", [1, 3]), ("ID 1", [1])],
)
def test_numbers_with_one_meaning_are_read_as_that(text, ids):
    assert read_movie_set(text)[0] == ids


def test_a_lone_number_is_named_as_an_id_except_in_a_long_column():
    assert read_movie_set("300\n3")[1] == ["3 was read as the id of The Matrix (1999)."]
    assert read_movie_set("3\n" * 21) == ([3], [])
