import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from models_catalog.catalogue.facts import save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.catalogue.metadata import import_metadata
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Catalogue, Job, Movie, Source
from models_catalog.ratings import Ratings
from models_catalog.similarity.building import build_models
from models_catalog.taste.recommending import recommend
from models_catalog.taste.store import load_hybrid, prepare_taste
from tests.tastes import USERS, install_planted, planted_movies, planted_ratings

HORROR_FAN = {1: 5, 3: 4, 2: 1, 4: 2, 6: 1}


@pytest.fixture
def hybrid(db):
    install_planted()
    prepare_taste()
    return load_hybrid()


def reasons(picks):
    return {pick.movie.id: pick.reason for pick in picks}


def test_picks_follow_the_taste_and_leave_out_what_was_seen(hybrid):
    ids = set(reasons(recommend(hybrid, HORROR_FAN, seen={11, 21})))
    assert len(ids) == 24 and all(id % 2 for id in ids)
    assert not ids & {1, 3, 11, 21}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"director": "directorj ZOE"}, {9, 19, 29, 39, 49, 59, 69, 79}),
        ({"director": "Directorj", "genre": "drama"}, {9, 39, 69}),
        ({"director": "%"}, set()),
        ({"genre": "Western"}, set()),
    ],
)
def test_filters_narrow_the_picks(hybrid, filters, expected):
    assert set(reasons(recommend(hybrid, HORROR_FAN, **filters))) == expected


def test_each_reason_is_true_of_the_data(hybrid):
    ratings = planted_ratings()
    stars = np.zeros((USERS, 81))
    stars[np.arange(USERS).repeat(np.diff(ratings.starts)), ratings.columns + 1] = ratings.values
    given = {
        id: reason
        for letter in "bhj"
        for id, reason in reasons(
            recommend(hybrid, {**HORROR_FAN, 3: 3}, director=f"Director{letter}")
        ).items()
    }
    by_fans = stars[(stars[:, 1] >= 4) & (stars[:, 9] > 0), 9]
    counts = f"{(by_fans >= 4).sum()} of the {len(by_fans)}"
    assert given[9] == f"Liked by {counts} fans of Movie 1 who rated it."
    assert given[11] == "Directed by Zoë Directorb, like Movie 1, which you gave 5 stars."
    assert given[47] == "With Actor 1, like Movie 1, which you gave 5 stars."
    assert given[79] == "Horror, like Movie 1, which you gave 5 stars."


def test_someone_who_liked_nothing_is_never_told_they_did(hybrid):
    given = reasons(recommend(hybrid, dict.fromkeys(range(1, 6), 2), director="Directorj"))
    assert not any("you gave" in reason or "fans" in reason for reason in given.values())
    assert given[29] == "Won 1 Academy Award."
    assert given[79] == "One to discover: it has no ratings here yet."


@pytest.mark.parametrize("stars", [HORROR_FAN, dict.fromkeys(range(1, 6), 2)])
def test_reasons_say_when_ratings_are_simulated(db, stars):
    install_planted("sample")
    prepare_taste()
    given = reasons(recommend(load_hybrid(), stars)).values()
    from_ratings = [reason for reason in given if reason.startswith(("Liked by", "Rated"))]
    assert from_ratings and all("simulated" in reason for reason in from_ratings)


@pytest.mark.parametrize(("factor", "offset"), [(2, 0), (20, -10), (4, -12)])
def test_ratings_on_another_scale_give_the_same_picks_and_reasons(hybrid, factor, offset):
    people = HORROR_FAN, dict.fromkeys(range(1, 6), 2)
    expected = [reasons(recommend(hybrid, stars)) for stars in people]
    ratings = planted_ratings()
    rescaled = replace(ratings, values=ratings.values * factor + offset)
    install_catalogue("rescaled", planted_movies(), rescaled)
    prepare_taste()
    assert [reasons(recommend(load_hybrid(), stars)) for stars in people] == expected


def test_a_changed_catalogue_is_served_as_it_was_until_a_worker_catches_up(hybrid, data_dir):
    assert not Job.objects.exists()
    save_facts(Source.FILE, {9: {"directors": ["New Name"]}})
    for _ in range(2):
        assert recommend(load_hybrid(), HORROR_FAN, director="new name") == []
    assert Job.objects.waiting().count() == 1

    prepare_taste()
    assert list(reasons(recommend(load_hybrid(), HORROR_FAN, director="new name"))) == [9]
    assert len(list((data_dir / "taste").iterdir())) == 1


def test_building_any_model_prepares_it(db):
    install_planted()
    build_models(["tfidf"])
    assert len(recommend(load_hybrid(), HORROR_FAN)) == 24


def test_a_worker_prepares_what_is_missing(transactional_db):
    install_planted()
    assert load_hybrid() is None
    run_waiting_jobs()
    assert len(recommend(load_hybrid(), HORROR_FAN)) == 24


def test_a_worker_replaces_what_the_first_release_prepared(transactional_db, data_dir):
    install_planted()
    prepare_taste()
    [folder] = (data_dir / "taste").iterdir()
    released = folder.rename(folder.with_name(f"revision-{Catalogue.require().revision.hex}"))
    (released / "choice.npy").unlink()
    assert load_hybrid() is None
    run_waiting_jobs()
    assert len(recommend(load_hybrid(), HORROR_FAN)) == 24
    assert not released.exists()


def test_on_real_ratings_a_fan_of_any_genre_gets_half_their_picks_in_it(db, shared_data):
    import_movielens(str(shared_data / "ml-latest-small"))
    import_metadata(shared_data / "metadata.csv")
    prepare_taste()
    hybrid, rng = load_hybrid(), np.random.default_rng(0)
    by_fame = list(Movie.objects.order_by("-rating_count", "id").values_list("id", "genres"))
    assert len(hybrid.features.genre_names) >= 18
    for genre in hybrid.features.genre_names.tolist():
        inside = [id for id, genres in by_fame if genre in genres]
        outside = [id for id, genres in by_fame if genre not in genres]
        fans = [
            dict.fromkeys(inside[:5], 5),
            dict.fromkeys(rng.choice(inside, 5, replace=False).tolist(), 5),
            dict(zip(inside[10:16] + outside[:2], [5, 4, 5, 4, 4, 1, 2, 3], strict=True)),
        ]
        for stars in fans:
            picks = recommend(hybrid, stars)
            assert sum(genre in pick.movie.genres for pick in picks) >= 12, (genre, stars)


def test_a_later_release_may_drop_movies_and_add_others(hybrid):
    movies = [*planted_movies()[2:], Movie(id=81, title="Newcomer")]
    ratings = Ratings.from_triples([1, 2, 1], [3, 3, 81], [4, 5, 2], range(3, 82))
    install_catalogue("later", movies, ratings)
    assert len(recommend(load_hybrid(), {81: 5, **HORROR_FAN})) == 24
    prepare_taste()
    assert load_hybrid().crowd.counts[[0, 2, 80]].tolist() == [0, 2, 1]


def test_many_ratings_do_not_overflow_the_small_stack_of_a_servers_thread(data_dir):
    program = """
import threading
import django
django.setup()
from django.core.management import call_command
from models_catalog.sample import install_sample
from models_catalog.taste.recommending import recommend
from models_catalog.taste.store import load_hybrid, prepare_taste

call_command("migrate", verbosity=0)
install_sample()
prepare_taste()
threading.stack_size(2 << 20)
stars = {id: 1 + id % 5 for id in range(1, 251)}
threading.Thread(target=lambda: print(len(recommend(load_hybrid(), stars)))).start()
"""
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "similarity_lab.settings",
        "SIMLAB_DATA_DIR": str(data_dir),
        "DATABASE_URL": "",
        "OPENBLAS_NUM_THREADS": "2",
    }
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"24\n"
