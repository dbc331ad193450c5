from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from models_catalog.catalogue.install import install_catalogue
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.ratings import Ratings
from models_catalog.search import parse_title, search_movies

# From the best-known down.
TITLES = [
    *(f"Night Train {number} (1980)" for number in range(100, 250)),
    "Harbour, The (1999)",
    "Harbour: Part II, The (2004)",
    "Harbour, The (1950)",
    "Zoë (Vie rêvée, La) (2001)",
    "Moth-Man (1999)",
    "Twelve Geese (1995)",
    "1999 (2010)",
    "Night (1930)",
]


def install(titles):
    ids = range(1, len(titles) + 1)
    movies = [Movie(id=id, **parse_title(titles[id - 1])._asdict()) for id in ids]
    rated = [(user, id, 3) for id in ids for user in range(len(titles) + 20 - id)]
    install_catalogue("made-up", movies, Ratings.from_triples(*zip(*rated, strict=True), ids))


def found(text, limit):
    return [str(Movie.objects.get(id=id)) for id in search_movies(text, limit)]


@pytest.mark.django_db
def test_the_obvious_movie_comes_first():
    install(TITLES)
    expected = {
        "The Harbour (1999)": ["h", "harb", "HARBOUR", "harbour, the", "harbuor", "har bour"],
        "The Harbour (1950)": ["harbour 1950", "the harbour 195"],
        "The Harbour: Part II (2004)": ["harbour 2", "harbour part two"],
        "Zoë (2001)": ["zoe", "Zoë", "la vie revee", "the zoe", "zoe 2002"],
        "Moth-Man (1999)": ["mothman", "moth man"],
        "Twelve Geese (1995)": ["12 geese", "twelvegeese", "twelve gese", "welve geese"],
        "1999 (2010)": ["1999"],
        "Night (1930)": ["night"],
    }
    assert {text: found(text, 1) for texts in expected.values() for text in texts} == {
        text: [title] for title, texts in expected.items() for text in texts
    }
    assert search_movies("train", 3) == [1, 2, 3]


@pytest.mark.django_db
def test_text_is_never_query_syntax():
    install(TITLES)
    assert search_movies("*") == search_movies("") == search_movies("qqqq") == []
    assert search_movies('(harbour*^ "') == search_movies("harbour")

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.text(max_size=200))
    def finds_distinct_movies(text):
        ids = search_movies(text, 5)
        assert len(ids) == len(set(ids)) <= 5

    finds_distinct_movies()


def test_a_long_search_is_refused():
    with pytest.raises(InputError, match="at most 200 characters"):
        search_movies("a" * 201)


def test_threads_share_the_index(transactional_db):
    words = [f"w{number:03}x" for number in range(200)]
    install(words)

    def search(word):
        try:
            return search_movies(word, 1)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(search, words)) == [[id] for id in range(1, 201)]


@pytest.mark.django_db
def test_real_searches_find_the_obvious_movie_first(shared_data):
    import_movielens(str(shared_data / "ml-latest-small"))
    expected = {
        "matrix": 2571, "amelie": 4973, "godfater": 858, "seven": 47, "star wars 1977": 260,
        "se7en": 47, "spiderman": 5349, "et": 1097, "doctor strangelove": 750, "dark night": 58559,
    }  # fmt: skip
    assert {text: search_movies(text)[0] for text in expected} == expected
