import re

import pytest
from django.utils import timezone

from labelling.models import Participant
from labelling.results.report import study_report
from labelling.studies.exclusions import admit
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


def record(player):
    return player.page("account/data/").json()


def met_by(player, platform_id):
    """All that someone is told who comes with this id, without what is random."""
    page = player.page(data={"PROLIFIC_PID": platform_id}).text
    page = re.sub(r'name="csrf-token" content="\w+"', "", page).replace(platform_id, "")
    reply = player.join(platform_id=platform_id)
    return page, reply.status_code, reply.json().get("code"), bool(reply.json().get("password"))


@pytest.mark.parametrize("state", [{}, {"status": "paused"}, {"concluded_at": timezone.now()}])
def test_an_id_tells_neither_that_it_took_part_nor_that_it_withdrew(study, state):
    joined(study, platform_id="48213").play(1)
    joined(study, platform_id="48214").submit("account/withdraw/")
    change(study, **state)
    known, withdrawn, new = (met_by(Player(study), id) for id in ("48213", "48214", "48215"))
    assert known == withdrawn == new


def test_someone_elses_id_neither_reaches_nor_displaces_their_record(study):
    change(study, task_quota=2)
    owner = joined(study, platform_id=PID)
    task = owner.start(1).json()
    owner.answer(task["cards"][0], "similar")
    before, other = record(owner), joined(study, platform_id=PID)
    assert other.answer(task["cards"][1], "skip").status_code == 404
    assert other.finish(task).status_code == 404
    assert other.start(1).json()["answered"] == []
    other.play(1)
    other.play(2)
    other.submit("survey/")
    assert owner.account["username"] not in other.page("leaderboard/").text
    assert study_report(study)["labels"] == 1
    other.submit("account/withdraw/")
    assert record(owner) == before


def test_a_person_who_starts_afresh_is_paid_once_and_fills_one_place(study):
    change(study, target_participants=2, completion="C0DE42")
    lost = joined(study, platform_id=PID)
    lost.play(1)
    again = joined(study, platform_id=PID.upper())
    again.play(2)
    again.submit("survey/", **{"statement-0": "5"})
    assert "C0DE42" in again.page("done/").text
    [row] = payments(study)
    assert (row.status, row.tasks) == ("completed", 1)
    assert row.other_accounts == (lost.account["username"],)
    report = study_report(study)
    assert (report["participants"], report["conclusion"], report["survey"]) == (1, None, None)
    assert report["repeats"] == {"participants": 1, "labels": 20}
    admit(study, [Participant.objects.latest("id").id], despite_screening=True)
    assert study_report(study)["participants"] == 2


def test_an_account_whose_ticket_never_arrived_does_not_stand_in_the_way(study):
    joined(study, platform_id=PID)
    joined(study, platform_id=PID).play(1)
    assert study_report(study)["labels"] == 20


def test_a_session_that_an_id_alone_once_opened_is_signed_out(study):
    player = joined(study, platform_id=PID)
    session = player.client.session
    session["participants"][str(study.id)]["unverified_since"] = "2026-01-01T00:00:00+00:00"
    session.save()
    assert player.start(1).status_code == 403


def test_withdrawal_says_and_keeps_what_paying_needs(study):
    player = joined(study, platform_id=PID)
    player.play(1)
    assert record(player)["platform_id"] == PID
    player.submit("account/withdraw/")
    assert "we keep your username, the id from the site" in player.page().text
    assert [(row.status, row.tasks, row.work_done) for row in payments(study)] == [
        ("withdrew", 1, True)
    ]


def test_the_next_person_at_a_shared_computer_has_no_way_into_the_last_account(study):
    player = joined(study, platform_id=PID)
    for harmless in (PID.upper(), "{{%PROLIFIC_PID%}}"):
        player.page(data={"PROLIFIC_PID": harmless})
        assert player.page("account/").status_code == 200
    page = player.page(data={"PROLIFIC_PID": "another"}).text
    assert 'class="brand" href="/s/pilot/?PROLIFIC_PID=another"' in page
    assert player.page("account/").status_code == 302
    assert player.join(platform_id="another").status_code == 201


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
