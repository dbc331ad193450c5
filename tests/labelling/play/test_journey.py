from datetime import timedelta

from django.utils import timezone

from labelling.models import Label, Participant, Task
from tests.players import change, deck_of, joined


def step(player):
    return player.page(follow=True).resolver_match.url_name


def test_practice_then_the_quota_then_the_survey_then_the_end(study):
    change(study, task_quota=2)
    player = joined(study)
    assert step(player) == "practice"
    player.submit("practice/")
    player.play(1)
    player.play(2, cards=19)
    assert step(player) == "study"
    player.play(3, "skip")
    assert player.start(4).json()["code"] == "fulfilled"
    assert step(player) == "survey"
    assert player.page("survey/").text.count("<fieldset>") == 8
    player.submit("survey/", **{"statement-0": "5", "comment": "<b>Fun</b>"})
    player.submit("survey/", **{"statement-0": "1"})
    assert step(player) == "done"
    assert Participant.objects.get().survey == [
        {"question": study.statements[0], "answer": 5},
        {"question": study.survey_question, "answer": "<b>Fun</b>"},
    ]


def test_the_time_block_runs_from_the_first_task_and_lets_the_last_be_finished(study):
    change(study, minutes=10)
    player = joined(study)
    player.submit("practice/")
    assert "10 min left" in player.page().text
    task = player.start(1).json()
    Task.objects.update(started_at=timezone.now() - timedelta(minutes=11))
    assert step(player) == "study", "waiting alone must not complete the study"
    player.play(3)
    assert player.start(2).status_code == 409
    assert player.answer(task["cards"][0], "skip").status_code == 200
    assert step(player) == "survey"
    assert "/play/1/" in player.page("survey/").text
    player.submit("survey/")
    assert "/play/1/" in player.page("done/").text


def test_a_quota_above_the_movies_of_an_old_study_is_met_by_finishing_them_all(study):
    change(study, task_quota=5, fixed_movies=[1, 2])
    player = joined(study)
    player.play(1)
    task = player.start(2).json()
    assert step(player) == "study"
    assert player.play(2)["id"] == task["id"]
    assert step(player) == "survey"


def test_overlong_or_off_scale_survey_answers_are_refused(study):
    player = joined(study)
    player.play(1)
    assert "at most 5000" in player.submit("survey/", comment="x" * 5001).text
    assert "valid choice" in player.submit("survey/", **{"statement-0": "6"}).text
    assert Participant.objects.get().completed_at is None


def test_a_participant_downloads_just_their_own_answers(study):
    joined(study).play(1, "skip")
    player = joined(study)
    deck = deck_of(player.play(2, "not_similar", cards=3))
    answers = player.page("account/data/").json()["answers"]
    assert [(row["movie_id"], row["candidate_id"], row["answer"]) for row in answers] == [
        (2, card["movie"]["id"], "not_similar") for card in deck[:3]
    ]


def test_withdrawal_deletes_their_answers_and_ends_every_session(study):
    joined(study).play(1)
    player, elsewhere = joined(study), joined(study)
    elsewhere.submit("sign-in/", **player.account)
    player.play(1)
    player.submit("survey/", comment="Private")
    player.submit("account/withdraw/")
    assert Label.objects.given().count() == 20
    assert Participant.objects.get(username=player.account["username"]).survey == []
    assert elsewhere.start(2).status_code == 403
    assert "do not match" in player.submit("sign-in/", **player.account).text
