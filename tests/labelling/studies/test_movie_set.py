import pytest

from labelling.studies.movie_set import read_movie_set, write_movie_set
from models_catalog.catalogue.install import install_catalogue
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.ratings import Ratings

TITLES = [("Heat", 1995), ("Heat", 1972), ("The Matrix", 1999), ("300", 2006)]


@pytest.fixture(autouse=True)
def movies(db):
    movies = [Movie(id=id, title=title, year=year) for id, (title, year) in enumerate(TITLES, 1)]
    install_catalogue("tiny", movies, Ratings.from_triples([1], [1], [4.0], range(1, 5)))


def test_titles_and_ids_can_be_mixed_and_what_is_written_reads_back():
    assert read_movie_set("heat (1972)\r\n\r\nMatrix, The\n300 (2006)\n2; 3") == [2, 3, 4]
    assert read_movie_set(write_movie_set([1, 2, 4])) == [1, 2, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1\nHeat", "Line 2.*several"), ("Matrx", r"The Matrix \(1999\)"), ("300", "id 300")],
)
def test_a_doubtful_line_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_movie_set(text)
