import pytest

from labelling.models import Participant
from labelling.studies.payments import payments
from tests.players import Player, change, joined

PID = "5f3c9a1b2d4e6f7a8b9c0d1e"


@pytest.fixture
def study(study):
    change(study, id_parameter="PROLIFIC_PID", task_quota=1)
    return study


@pytest.mark.parametrize(
    "value", ["{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "${e://Field/id}", "XXXX"]
)
def test_an_unfilled_placeholder_is_refused_with_an_explanation(study, value):
    player = Player(study)
    assert "unfilled placeholder" in player.page(data={"PROLIFIC_PID": value}).text
    assert "unfilled placeholder" in player.join(platform_id=value).json()["detail"]
    assert not Participant.objects.exists()


def test_a_link_without_the_id_is_refused(study):
    assert "lacks your participant id" in Player(study).join().json()["detail"]


def test_the_same_id_plays_on_but_gets_no_password_answers_data_or_withdrawal(study):
    change(study, task_quota=2)
    owner = joined(study, platform_id=PID)
    owner.play(1)
    other = Player(study)
    assert other.join(platform_id=PID).json() == {"username": None, "password": None}
    assert other.start(2).status_code == 201
    assert other.start(1).json()["answered"] == []
    assert "You: similar" in owner.page("play/1/").text
    assert "You: similar" not in other.page("play/1/").text
    assert other.page("account/data/").status_code == 403
    assert other.submit("account/withdraw/").status_code == 403
    assert Participant.objects.get().withdrawn_at is None


def test_the_id_alone_neither_shows_the_username_nor_touches_an_earlier_answer(study):
    owner, other = joined(study, platform_id=PID), Player(study)
    first, second = owner.start(1).json()["cards"][:2]
    owner.answer(first, "similar")
    other.join(platform_id=PID)
    assert other.start(1).json()["answered"] == []
    assert other.answer(first, None).status_code == 409
    assert other.answer(second, "skip").status_code == other.answer(second, None).status_code == 200
    assert [card["answer"] for card in owner.start(1).json()["answered"]] == ["similar"]
    seen = other.join().text + other.page("account/").text + other.page("practice/").text
    assert owner.account["username"] not in seen


def test_withdrawal_keeps_the_count_of_tasks_to_pay_for(study):
    player = joined(study, platform_id=PID)
    player.play(1)
    player.submit("account/withdraw/")
    assert [(row.status, row.tasks) for row in payments(study)] == [("withdrew", 1)]


def test_the_next_person_at_a_shared_computer_gets_their_own_account(study):
    player = joined(study, platform_id=PID)
    assert "Before you start" in player.page(data={"PROLIFIC_PID": "another"}).text
    assert player.join(platform_id="another").status_code == 201


def test_someone_who_withdrew_cannot_rejoin(study):
    joined(study, platform_id=PID).submit("account/withdraw/")
    assert Player(study).join(platform_id=PID).json()["code"] == "withdrawn"


@pytest.mark.parametrize(
    ("completion", "shown"),
    [
        ("C0DE42", "<dd>C0DE42</dd>"),
        ("https://example.org/done?cc=C0DE42", 'href="https://example.org/done?cc=C0DE42"'),
        ("https://example.org/credit?survey_code=XXXX", "credit?survey_code=a%2Bb"),
        ("https://example.org/credit?survey_code={id}", "credit?survey_code=a%2Bb"),
    ],
)
def test_completion_shows_only_at_the_end(study, completion, shown):
    change(study, completion=completion)
    player = joined(study, platform_id="a+b")
    player.submit("survey/")
    assert shown not in player.page("done/", follow=True).text
    player.play(1)
    player.submit("survey/")
    assert shown in player.page("done/").text
