from datetime import date, timedelta

import pytest

from labelling.models import Card, Participant, Study
from labelling.play.crowd import compare_with_crowd
from labelling.play.rewards import leaderboard, shared_goal, streak
from labelling.studies.preview import create_preview
from tests.players import change, deck_of, joined


def test_every_answer_earns_the_same_whether_it_agrees_or_skips(study):
    for answer in ("similar", "similar", "not_similar", "skip"):
        joined(study).play(1, answer)
    joined(study).play(1, cards=4)
    assert [(place.rank, place.points) for place in leaderboard(study)] == [(1, 250)] * 4 + [
        (5, 40)
    ]
    assert shared_goal(study) == (84, 100)


@pytest.mark.parametrize(
    ("days_ago", "length"), [([], 0), ([0], 1), ([1, 2], 2), ([0, 1, 3], 2), ([2, 3], 0)]
)
def test_a_streak_lasts_until_a_whole_day_is_missed(days_ago, length):
    today = date(2027, 3, 1)
    assert streak({today - timedelta(days) for days in days_ago}, today) == length


def test_the_crowd_shows_only_once_the_task_is_locked(study):
    joined(study).play(1, "similar")
    joined(study).play(1, "not_similar")
    player = joined(study)
    task = player.start(1).json()
    player.answer(deck_of(task)[0], "similar")
    assert compare_with_crowd(Card.objects.get(id=task["cards"][0]["id"]).task) == []
    assert "said similar" not in player.page("play/1/").text
    player.finish(task)
    assert "1 of 2 others said similar" in player.page("play/1/").text
    Participant.objects.filter(id=Participant.objects.earliest("id").id).update(
        exclusion_reason="Bot"
    )
    assert "0 of 1 other said similar" in player.page("play/1/").text


def test_a_study_can_turn_every_reward_off(study):
    player = joined(study)
    player.play(1)
    words = ["points", "crowd", "Leaderboard", "New title: Extra", "Everyone together"]
    assert all(word in player.page("play/1/").text for word in words)
    change(study, rewards=False)
    pages = player.page("play/1/").text + player.page().text
    assert not any(word in pages for word in words)
    assert player.page("leaderboard/").status_code == 404


def test_a_preview_plays_like_the_study_and_records_nothing_in_it(study, admin_user):
    change(study, status="draft", id_parameter="PID", title="Spring", listed=True)
    preview = create_preview(study)
    player = joined(preview)
    player.play(1)
    assert "Preview" in player.page("play/1/").text
    assert (preview.title, preview.listed) == ("Spring", False)
    assert not study.participants.exists()
    assert list(Study.objects.managed_by(admin_user)) == [study]
    create_preview(study)
    assert (Study.objects.count(), Card.objects.count()) == (2, 0)
