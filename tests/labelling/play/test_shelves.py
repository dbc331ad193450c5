from models_catalog.models import Movie
from tests import factories
from tests.players import change, joined


def ids(movies):
    return [movie["id"] for movie in movies]


def test_popular_goes_by_revenue_then_by_ratings_and_drops_what_was_played(study):
    Movie.objects.filter(id=40).update(revenue=5)
    Movie.objects.filter(id=50).update(revenue=9)
    player = joined(study)
    assert ids(player.movies(shelf="popular"))[:4] == [50, 40, 1, 2]
    player.start(40)
    assert ids(player.movies(shelf="popular"))[:3] == [50, 1, 2]


def test_random_is_twelve_of_the_two_hundred_most_rated(db):
    factories.make_movies(260)
    player = joined(factories.make_study())
    shelves = [ids(player.movies(shelf="random")) for _ in range(30)]
    assert {len(set(shelf)) for shelf in shelves} == {12}
    seen = set().union(*shelves)
    assert max(seen) <= 200
    assert len(seen) > 100


def test_a_fixed_set_of_obscure_movies_fills_both_shelves_and_bars_the_rest(db):
    factories.make_movies(260)
    study = factories.make_study()
    change(study, fixed_movies=[250, 255])
    player = joined(study)
    assert sorted(ids(player.movies(shelf="random"))) == ids(player.movies()) == [250, 255]
    assert player.start(1).status_code == 400
