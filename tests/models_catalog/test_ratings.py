import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_catalog.ratings import Ratings

MOVIES = [9, 2, 5, 4]
TRIPLES = st.lists(
    st.tuples(st.sampled_from([1, 2, 3, 2**62]), st.sampled_from(MOVIES), st.integers(1, 5)),
    max_size=30,
)


@given(TRIPLES, st.booleans())
def test_the_matrix_holds_the_last_rating_of_each_pair_in_order(triples, presorted):
    triples = sorted(triples) if presorted else triples
    ratings = Ratings.from_triples(*([triple[i] for triple in triples] for i in range(3)), MOVIES)
    expected = {(user, movie): value for user, movie, value in triples}
    held = [
        ((user, ratings.movie_ids[ratings.columns[at]]), ratings.values[at])
        for row, user in enumerate(ratings.user_ids)
        for at in range(ratings.starts[row], ratings.starts[row + 1])
    ]
    assert held == sorted(expected.items())
    by_movie = [[v for (_, m), v in expected.items() if m == movie] for movie in sorted(MOVIES)]
    counts, sums = ratings.counts_and_sums()
    assert (list(counts), list(sums)) == (list(map(len, by_movie)), list(map(sum, by_movie)))


@pytest.mark.parametrize("count", [1, 20])
def test_a_rating_of_an_unlisted_movie_is_a_mistake(count):
    with pytest.raises(ValueError, match="not among"):
        Ratings.from_triples(range(count), [3] * count, [1] * count, MOVIES)


@pytest.mark.parametrize(
    ("given", "stars"),
    [
        ([1, 3, 5], [1, 3, 5]),
        ([1, 8, 10], [0.5, 4, 5]),
        ([0, 50, 100], [0.5, 2.75, 5]),
        ([9, 9, 9], [5, 5, 5]),
    ],
)
def test_only_another_scale_is_mapped_onto_stars(given, stars):
    ratings = Ratings.from_triples([1, 2, 3], [1, 1, 1], given, [1])
    assert ratings.as_stars().values.tolist() == stars
