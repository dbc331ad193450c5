import csv
import io
import re

import pytest

from labelling.errors import Conflict
from labelling.for_you import marks
from labelling.models import MovieRating, Participant, Status, WatchlistEntry
from models_catalog.models import Job, Movie
from models_catalog.taste.store import prepare_taste
from tests.factories import make_study
from tests.players import Player, change, deck_of, joined
from tests.tastes import install_planted

HORROR_FAN = {1: 5, 3: 4, 2: 1, 4: 2, 6: 1}
PAGES = ["for-you/", "for-you/rate/", "for-you/watchlist/", "for-you/watchlist.csv"]
CALLS = [
    ("get", ""),
    ("get", "movies/"),
    ("get", "picks/"),
    ("put", "ratings/1/", {"stars": 5}),
    ("put", "watchlist/1/", {"saved": False}),
]


@pytest.fixture
def study(db):
    install_planted()
    return make_study()


@pytest.fixture
def fan(study):
    prepare_taste()
    return with_ratings(joined(study))


def with_ratings(player, stars=HORROR_FAN):
    player.play(11, cards=2)
    for movie, given in stars.items():
        assert call(player, "put", f"ratings/{movie}/", {"stars": given}).status_code == 200
    return player


def call(player, method, path, body=None):
    return player.call(method, f"studies/{player.study.slug}/for-you/{path}", body)


def ids(player, path):
    return [movie["id"] for movie in call(player, "get", path).json()["results"]]


def outcomes(player):
    replies = [call(player, *each) for each in CALLS]
    return {(reply.status_code, reply.json().get("code")) for reply in replies}


def test_picks_begin_at_five_ratings_and_hold_only_unseen_movies(fan):
    picks = call(fan, "get", "picks/").json()
    assert picks["genres"] == ["Comedy", "Drama", "Horror"]
    assert all("Horror" in movie["genres"] and movie["reason"] for movie in picks["results"])
    assert ids(fan, "picks/?director=directorb&genre=Drama") in ([21, 51], [51, 21])
    assert {1, 11}.isdisjoint(ids(fan, "picks/?director=directorb"))

    assert call(fan, "put", "ratings/6/", {"stars": None}).json() == {"rated": 4, "saved": 0}
    assert call(fan, "get", "picks/").json()["code"] == "too_few_ratings"
    assert fan.page("for-you/").url.endswith("/for-you/rate/")


def test_ratings_and_bookmarks_are_safe_to_repeat_and_private(fan, study):
    for _ in range(2):
        call(fan, "put", "ratings/3/", {"stars": 2})
        counts = call(fan, "put", "watchlist/3/", {"saved": True}).json()
    assert counts == {"rated": 5, "saved": 1}
    [movie] = call(fan, "get", "movies/?shelf=watchlist").json()["results"]
    assert (movie["id"], movie["stars"], movie["saved"]) == (3, 2, True)
    other = with_ratings(joined(study), {})
    assert ids(other, "movies/?shelf=rated") == ids(other, "movies/?shelf=watchlist") == []


def test_movies_to_rate_come_from_the_game_the_best_known_and_search(study):
    player = joined(study)
    task = player.start(11).json()
    known, unknown = deck_of(task)[:2]
    player.answer(known, "not_similar")
    player.answer(unknown, "skip")
    player.finish(task)
    assert ids(player, "movies/?shelf=played") == [11, known["movie"]["id"]]
    most_rated = list(Movie.objects.order_by("-rating_count", "id").values_list("id", flat=True))
    assert ids(player, "movies/") + ids(player, "movies/?offset=12") == most_rated[:24]
    assert call(player, "get", "movies/?offset=68").json()["more"] is False
    assert ids(player, "movies/?q=movie 47")[0] == 47


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *(("ratings/1/", {"stars": stars}) for stars in (0, 6, 3.5, "many", [])),
        ("ratings/1/", {}),
        ("ratings/999/", {"stars": 3}),
        (f"watchlist/{10**30}/", {"saved": True}),
        ("watchlist/1/", {"saved": None}),
    ],
)
def test_bad_input_changes_nothing(fan, path, body):
    assert call(fan, "put", path, body).status_code == 400
    assert dict(MovieRating.objects.values_list("movie_id", "stars")) == HORROR_FAN
    assert not WatchlistEntry.objects.exists()


def test_a_full_watchlist_says_so(fan, monkeypatch):
    monkeypatch.setattr(marks, "MAX_WATCHLIST", 2)
    replies = [call(fan, "put", f"watchlist/{id}/", {"saved": True}) for id in (1, 2, 2, 3)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 409]


def test_it_opens_only_after_a_task(study):
    player = joined(study)
    assert outcomes(player) == {(409, "no_task")}
    assert all("Play one movie first" in player.page(page).text for page in PAGES)


def test_it_is_shut_while_any_task_is_unlocked_and_opens_once_that_is_stopped(fan):
    task = fan.start(20).json()
    assert outcomes(fan) == {(409, "task_open")}
    assert all("/play/20/" in fan.page(page).text for page in PAGES)
    assert "for-you" not in fan.page("play/20/").text
    fan.finish(task)
    assert outcomes(fan) == {(200, None)}


def test_a_task_left_open_when_the_study_closes_shuts_nobody_out(fan, study):
    fan.start(20)
    change(study, status=Status.CLOSED)
    assert outcomes(fan) == {(200, None)}


def test_a_study_can_turn_it_off(fan, study):
    fan.play(12)
    fan.submit("survey/")
    linking = ["play/11/", "done/", "account/"]
    assert all("for-you" in fan.page(page).text for page in linking)
    change(study, recommendations=False)
    assert outcomes(fan) == {(404, "not_found")}
    assert {fan.page(page).status_code for page in PAGES} == {404}
    assert not any("for-you" in fan.page(page).text for page in linking)


def test_strangers_and_those_who_know_only_a_platform_id_get_nothing(study):
    change(study, id_parameter="PID")
    with_ratings(joined(study, platform_id="abc123"))
    visitor = Player(study)
    assert outcomes(visitor) == {(403, "signed_out")}
    assert {visitor.page(page).status_code for page in PAGES} == {302}
    assert visitor.join(platform_id="abc123").status_code == 201
    assert outcomes(visitor) == {(409, "no_task")}
    visitor.play(1)
    assert visitor.page("account/data/").json()["ratings"] == []


def test_nothing_mentions_models(fan):
    replies = [*map(fan.page, PAGES), *(call(fan, *each) for each in CALLS)]
    assert {reply.status_code for reply in replies} == {200}
    assert not re.search("model|hybrid|alpha|beta|gamma", " ".join(r.text for r in replies), re.I)


def test_picks_that_are_not_prepared_yet_are_asked_for_while_the_participant_rates(study):
    player = with_ratings(joined(study))
    player.page("for-you/rate/")
    assert Job.objects.waiting().count() == 1
    assert call(player, "get", "picks/").json()["code"] == "preparing"


def test_the_watchlist_downloads_with_its_text_kept_as_text(fan):
    Movie.objects.filter(id=7).update(title='=SUM(1, "é")', directors=["a;@b"], imdb_id=114709)
    Movie.objects.filter(id=8).update(title="11:14")
    for id in (7, 8):
        call(fan, "put", f"watchlist/{id}/", {"saved": True})
    file = io.StringIO(fan.page("for-you/watchlist.csv").content.decode("utf-8-sig"))
    newer, older = csv.DictReader(file)
    assert (newer["Title"], newer["IMDb"]) == ("'11:14", "")
    assert (older["Title"], older["Directors"]) == ('\'=SUM(1, "é")', "a;'@b")
    assert older["IMDb"] == "https://www.imdb.com/title/tt0114709/"


def test_ratings_and_the_watchlist_are_downloaded_and_withdrawn_with_the_rest(fan, study):
    with_ratings(joined(study), {9: 3})
    call(fan, "put", "watchlist/7/", {"saved": True})
    data = fan.page("account/data/").json()
    assert {rating["movie_id"]: rating["stars"] for rating in data["ratings"]} == HORROR_FAN
    assert [entry["movie_title"] for entry in data["watchlist"]] == ["Movie 7"]

    participant = Participant.objects.get(username=fan.account["username"])
    fan.submit("account/withdraw/")
    with pytest.raises(Conflict, match="withdrawn"):
        marks.rate_movie(participant, 1, 5)
    assert list(MovieRating.objects.values_list("movie_id", flat=True)) == [9]
    assert not WatchlistEntry.objects.exists()
