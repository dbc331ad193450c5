from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labelling.models import Card, Label, Task
from labelling.play.answers import answered_cards, record_answer
from labelling.play.tasks import start_task
from tests.players import Player, change, deck_of, joined


@pytest.fixture
def player(study):
    return joined(study)


@pytest.fixture
def task(player):
    return player.start(1).json()


def stored(card):
    return answered_cards().get(id=card["id"]).answer


def test_each_answer_brings_the_next_card_until_the_deck_is_out(player, task):
    brought = [player.answer(card, "similar").json()["next"] for card in deck_of(task)]
    assert brought == task["upcoming"] + [None] * 8


def test_a_repeat_changes_nothing(player, task):
    card = task["cards"][3]
    first, before = player.answer(card, "skip").json(), list(Label.objects.values())
    assert player.answer(card, "skip").json() == first
    assert list(Label.objects.values()) == before


def test_a_new_answer_replaces_the_old_and_null_undoes_it(player, task):
    card = task["cards"][0]
    player.answer(card, "similar")
    player.answer(card, "not_similar")
    assert [done["answer"] for done in player.start(1).json()["answered"]] == ["not_similar"]
    player.answer(card, None)
    assert player.start(1).json() == task


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.data(),
    st.lists(st.sampled_from(["similar", "not_similar", "skip", None]), min_size=1, max_size=4),
)
def test_the_highest_revision_wins_in_any_order_with_any_repeats(player, task, data, answers):
    card = task["cards"][0]
    Label.objects.all().delete()
    for revision, answer in data.draw(st.permutations(list(enumerate(answers)) * 2)):
        assert player.answer(card, answer, revision=revision).status_code == 200
    assert stored(card) == (answers[-1] or "")


def test_a_finished_task_refuses_changes_but_accepts_repeats_and_stale_requests(player, task):
    card = task["cards"][0]
    player.answer(card, "similar", revision=5)
    assert player.finish(task).status_code == player.finish(task).status_code == 200
    assert player.answer(card, "similar").status_code == 200
    assert player.answer(card, "skip", revision=4).status_code == 200
    assert player.answer(card, "skip", revision=6).status_code == 409
    assert player.answer(card, None).status_code == 409
    assert player.answer(task["cards"][1], "skip").status_code == 409
    assert stored(card) == "similar"
    assert player.start(1).json()["finished"]


def test_a_closed_studys_answers_do_not_change(study, player, task):
    change(study, status="closed")
    assert "study has ended" in player.answer(task["cards"][0], "skip").json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"answer": "yes"},
        {"answer": ""},
        {"answer": "skip", "revision": -1},
        {"answer": "skip", "revision": 2**70},
        [],
    ],
)
def test_a_malformed_answer_is_refused(player, task, body):
    card = task["cards"][0]
    player.answer(card, "similar")
    assert player.call("put", f"cards/{card['id']}/", body).status_code == 400
    assert stored(card) == "similar"


def test_nobody_else_can_answer_or_finish(study, task):
    card, other = task["cards"][0], joined(study)
    assert (
        other.answer(card, "skip").json()["code"]
        == other.finish(task).json()["code"]
        == "not_yours"
    )
    assert other.answer({"id": 10**25}, "skip").json()["code"] == "not_found"
    assert Player(study).answer(card, "skip").status_code == 403
    assert (stored(card), Task.objects.get().locked_at) == ("", None)


def test_racing_tabs_share_one_task_and_the_newest_answer(transactional_db, study, player):
    participant = study.participants.get()

    def race(revision):
        try:
            task, _ = start_task(participant, 1)
            card = task.cards.get(position=0)
            record_answer(
                [participant.id], card.id, "skip" if revision < 7 else "similar", revision
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(race, range(8)))
    assert (Task.objects.count(), Card.objects.count()) == (1, 20)
    assert Label.objects.given().get().answer == "similar"


def test_the_hot_endpoints_keep_their_query_counts(player, task, django_assert_num_queries):
    player.movies()  # A process arranges the shelves once.
    with django_assert_num_queries(4):
        player.answer(task["cards"][0], "similar")
    with django_assert_num_queries(7):
        player.movies(shelf="random")
    with django_assert_num_queries(6):
        player.start(1)
    with django_assert_num_queries(18):
        player.start(2)


def test_an_answer_is_replaced_only_by_someone_who_has_seen_it(player, task):
    card = task["cards"][0]
    assert player.answer(card, "similar", revision=10, seen=[0]).status_code == 200
    for answer, revision in [("skip", 20), (None, 20), ("skip", 5)]:
        refusal = player.answer(card, answer, revision=revision, seen=[0, 4])
        assert (refusal.status_code, refusal.json()["code"]) == (409, "answered_elsewhere")
    assert player.answer(card, "similar", revision=20, seen=[0]).status_code == 200
    assert stored(card) == "similar"
    assert player.answer(card, None, revision=30, seen=[0, 10]).status_code == 200
    assert player.answer(card, "skip", revision=40, seen=[0]).status_code == 200
    assert stored(card) == "skip"


def test_progress_shows_a_tasks_answers_to_its_owner_only(study, player, task):
    card, path = task["cards"][0], f"tasks/{task['id']}/"
    player.answer(card, "skip", revision=7)
    progress = player.call("get", path).json()
    assert (progress["finished"], len(progress["cards"])) == (False, 20)
    assert progress["cards"][0] == {"id": card["id"], "answer": "skip", "revision": 7}
    assert joined(study).call("get", path).status_code == 404
