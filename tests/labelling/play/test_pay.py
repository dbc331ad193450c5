"""The completion code and “completed” are for the work asked, and for nothing less."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Participant, Task
from labelling.play.tasks import start_task
from labelling.studies.life_cycle import set_status
from labelling.studies.payments import payments
from tests.factories import make_study
from tests.players import Player, change, deck_of, joined

CODE = "C0DE42"


@pytest.fixture
def study(db):
    return make_study(task_quota=2, completion=CODE, attention_cards=True)


def last_page(player):
    player.submit("survey/")
    return player.page("done/", follow=True).text


def paid(study):
    return [(row.status, row.tasks, row.work_done) for row in payments(study)]


def test_stopping_movies_until_none_is_left_earns_no_code(study):
    change(study, fixed_movies=[1, 2])
    player = joined(study)
    player.submit("practice/")
    assert "You need every movie" in player.page().text
    player.play(1, cards=0)
    assert "cannot complete the study" in player.page().text
    player.play(2)
    page = last_page(player)
    assert CODE not in page and "No movies are left" in page and "1 of the 2" in page
    assert paid(study) == [("stopped_short", 1, False)]


def test_closing_cuts_off_only_those_with_work_left(study):
    early, in_time = joined(study), joined(study)
    early.play(1)
    in_time.play(1)
    tasks = {player: player.start(2).json() for player in (early, in_time)}
    for player, cards in [(early, 20), (in_time, 21)]:
        for card in deck_of(tasks[player])[:cards]:
            player.answer(card, "skip")
    set_status(study, "closed")
    at_closing = [("cut_off", 1, False), ("unfinished", 2, True)]
    assert paid(study) == at_closing
    for player, task in tasks.items():
        player.finish(task)
    assert paid(study) == at_closing
    page = last_page(early)
    assert CODE not in page and "This study has ended" in page
    assert CODE in last_page(in_time)


def test_a_task_left_open_in_a_study_closed_long_ago_cannot_be_finished(study):
    player = joined(study)
    task = player.start(1).json()
    for card in deck_of(task):
        player.answer(card, "skip")
    change(study, status="closed")
    player.finish(task)
    assert paid(study) == [("cut_off", 0, False)]


def test_a_time_block_stops_running_at_closing(study, monkeypatch):
    change(study, task_quota=None, minutes=10)
    player = joined(study)
    player.play(1)
    set_status(study, "closed")
    later = timezone.now() + timedelta(minutes=11)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert CODE not in last_page(player)


def test_those_under_way_in_a_full_study_finish_and_are_paid(study):
    change(study, target_participants=1)
    quick, slow = joined(study), joined(study)
    quick.play(1)
    quick.play(2)
    assert Player(study).join().json()["code"] == "full"
    slow.play(1)
    slow.play(2)
    assert CODE in last_page(slow)
    assert paid(study)[1] == ("completed", 2, True)


def test_open_tasks_hold_their_places_in_the_quota(study):
    player = joined(study)
    first, _, third = (player.start(movie).json() for movie in (1, 2, 3))
    assert third["code"] == "task_open"
    assert player.start(2).status_code == 200
    player.finish(first)
    player.play(3)
    assert player.start(4).json()["code"] == "task_open"


@pytest.mark.django_db(transaction=True)
def test_tasks_opened_at_once_keep_to_the_quota():
    joined(make_study(task_quota=2))

    def start(movie):
        try:
            return start_task(Participant.objects.get(), movie)[1]
        except Conflict:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(start, range(1, 13))) == Task.objects.count() == 2
