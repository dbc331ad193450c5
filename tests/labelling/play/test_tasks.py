import json
from collections import Counter

import pytest
from django.utils import timezone

from labelling.models import Card, Label, Task
from labelling.studies.creating import create_study
from models_catalog.models import Build, Movie
from models_catalog.similarity.builds import load_lists
from tests import factories
from tests.players import change, deck_of, joined


def candidates(task):
    return [card["movie"]["id"] for card in deck_of(task)]


def test_a_task_shows_eight_of_twenty_cards_and_resumes_as_it_was(study):
    player = joined(study)
    first, again = player.start(5, via="search"), player.start(5)
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()
    assert (len(first.json()["cards"]), len(first.json()["upcoming"])) == (8, 12)
    assert Task.objects.get().via == "search"


def test_each_card_keeps_its_rank_in_every_list(study):
    joined(study).start(5)
    lists = [[movie for movie, _ in load_lists(build).of(5)] for build in study.builds]
    for card in Card.objects.all():
        id = card.candidate_id
        assert list(card.ranks) == [each.index(id) + 1 if id in each else 0 for each in lists]


def test_a_deck_serves_three_participants_in_different_orders(study):
    decks = [candidates(joined(study).start(5).json()) for _ in range(6)]
    assert sorted(Counter(frozenset(deck) for deck in decks).values()) == [3, 3]
    assert len(set(map(tuple, decks))) == 6


def test_nothing_sent_to_a_participant_mentions_models(study):
    player = joined(study)
    task = player.start(5).json()
    replies = [task, player.movies(), player.answer(task["cards"][0], "skip").json()]
    player.finish(task)
    pages = ["", "practice/", "play/6/", "play/5/", "leaderboard/", "account/", "account/data/"]
    seen = json.dumps(replies) + "".join(player.page(page, follow=True).text for page in pages)
    for word in ("alpha", "beta", "gamma", "model", '"rank', '"score'):
        assert word not in seen.lower()


def test_a_movie_that_one_model_barely_covers_is_outside_the_study(db):
    factories.make_movies()
    short = factories.make_build("short", {1: [2, 3, 4, 5], 2: [3, 4, 5, 6, 7, 8]})
    study = create_study("thin", [short, factories.make_random_build("full", 1)], status="open")
    player = joined(study)
    assert "not part of this study" in player.start(1).json()["detail"]
    assert player.start(2).status_code == 201
    assert Task.objects.get().depth == 6
    assert max(max(card.ranks) for card in Card.objects.all()) == 6


@pytest.mark.parametrize("movie", [999, -1, 10**30, "x", None, 1.5, [1]])
def test_a_bad_movie_is_refused_and_nothing_is_dealt(study, movie):
    assert joined(study).start(movie).status_code == 400
    assert not Task.objects.exists()


@pytest.mark.parametrize("stop", ["pause", "purge"])
def test_a_pause_or_a_purge_stops_new_tasks_but_not_one_in_hand(study, stop):
    player = joined(study)
    card = player.start(1).json()["cards"][0]
    if stop == "pause":
        change(study, status="paused")
    else:
        Build.objects.filter(name="beta").update(purged_at=timezone.now())
    assert player.start(2).status_code == 409
    assert player.start(1).status_code == player.answer(card, "similar").status_code == 200


def test_plots_are_short_unless_the_study_shows_details_and_the_task_keeps_its_view(study):
    Movie.objects.update(plot="word " * 100, directors=["A Director"])
    player = joined(study)
    sparse = player.start(1).json()["cards"][0]["movie"]
    assert (len(sparse["plot"]) <= 170, sparse["details"]) == (True, [])
    change(study, full_details=True)
    full = player.start(2).json()["cards"][0]["movie"]
    assert (len(full["plot"]), full["details"][1]) == (500, "Directed by A Director")
    assert player.start(1).json()["movie"]["details"] == []
    assert dict(Task.objects.values_list("movie_id", "full_details")) == {1: False, 2: True}


def test_an_attention_card_is_an_explicit_extra_that_never_counts(study):
    change(study, attention_cards=True)
    deck = deck_of(joined(study).play(1))
    [check] = [card for card in deck if card["instruction"]]
    asked = Card.objects.get(id=check["id"]).instructed_answer
    assert f"choose “{asked.replace('_', ' ').capitalize()}”" in check["instruction"]
    assert (len(deck), Label.objects.given().count()) == (21, 20)
    assert Task.objects.get().answer_count == 20
