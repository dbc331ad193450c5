from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from labelling.analysis.report.text import report_text
from labelling.errors import Conflict
from labelling.labels.importing import import_labels
from labelling.models import Conclusion, Label, Study
from labelling.play.accounts import create_accounts
from labelling.play.answers import record_answer
from labelling.play.privacy import withdraw
from labelling.results.report import study_report
from labelling.studies.exclusions import admit, exclude
from labelling.studies.life_cycle import set_status
from labelling.studies.payments import payments
from labelling.studies.plan import change_study
from tests.crowds import crowd
from tests.factories import make_study
from tests.players import Player, change, deck_of, joined

ALPHA_WINS, GAMMA_WINS = (0.9, 0.2, 0.2), (0, 0, 1)


def test_the_conclusion_stands_however_many_answers_follow(db):
    study = make_study(target_participants=8, task_quota=8)
    crowd(study, ALPHA_WINS, range(7))
    assert study_report(study)["verdict"]["provisional"]
    crowd(study, ALPHA_WINS, [7])
    first = study_report(study)
    assert (first["verdict"]["winner"], first["verdict"]["provisional"]) == ("alpha", False)
    assert (first["conclusion"]["reason"], first["since_conclusion"]) == ("size", None)

    crowd(study, GAMMA_WINS, range(8, 40))
    set_status(study, "closed")
    later = study_report(study)
    for key in ("verdict", "conclusion", "comparisons"):
        assert later[key] == first[key]


def test_newcomers_find_it_full_and_those_under_way_finish_and_are_paid(db):
    study = make_study(target_participants=2, task_quota=2, completion="PAY-ME", listed=True)
    handed_out = create_accounts(study, 1).split()[1].split(",")
    slow, *quick = (joined(study) for _ in range(3))
    task = slow.start(1).json()
    first, *rest = deck_of(task)
    slow.answer(first, "similar")
    for player in quick:
        player.play(1), player.play(2)
    assert Study.objects.get().concluded_at, "the last task concludes it, with nobody looking"

    newcomer = Player(study)
    assert "This study is full" in newcomer.page().text
    assert newcomer.join().json()["code"] == "full"
    newcomer.submit("sign-in/", username=handed_out[0], password=handed_out[1])
    assert newcomer.join().json()["code"] == "full"
    assert "/s/pilot/" not in newcomer.client.get("/").text

    assert {slow.answer(card, "skip").status_code for card in rest} == {200}
    slow.finish(task), slow.play(2), slow.submit("survey/")
    assert "PAY-ME" in slow.page("done/").text
    assert payments(study)[0][2:4] == ("completed", 2)
    report = study_report(study)
    assert (report["labels"], report["conclusion"]["labels"]) == (81, 81)
    assert (report["late"], report["since_conclusion"]) == ({"participants": 1, "labels": 39}, None)


def test_later_exclusions_and_withdrawals_stand_beside_the_conclusion(db, admin_client):
    study = make_study(models=["alpha", "beta"])
    crowd(study, (0.8, 0.3))
    crowd(study, (0, 1), [8, 9])
    set_status(study, "closed")
    before = study_report(study)
    assert before["verdict"]["winner"] is None

    first, second = study.participants.order_by("-id")[:2]
    for _ in range(2):
        exclude(study, [first.id], "Contrary")
        withdraw(second)
    after = study_report(study)
    assert [after[key] for key in ("verdict", "comparisons", "conclusion")] == [
        before[key] for key in ("verdict", "comparisons", "conclusion")
    ]
    since = after["since_conclusion"]
    assert (since["verdict"]["winner"], since["participants"]) == ("alpha", 8)
    assert [row["kind"] for row in since["amendments"]] == ["excluded", "withdrew"]
    page = admin_client.get("/console/studies/pilot/scoreboard/").text
    for shown in (page, " ".join(report_text(after).split())):
        assert f"{timezone.now():%b %Y}" in shown and "1 participant withdrew" in shown
        assert "The same rule now gives: alpha beats beta" in shown
    admit(study, [first.id], despite_screening=False)
    assert study_report(study)["since_conclusion"]["amendments"][-1]["kind"] == "admitted"


@pytest.mark.parametrize(
    "setting",
    [
        {"target_participants": 3},
        {"task_quota": 9},
        {"minutes": 5},
        {"survey_statements": "Other?"},
        {"screening": True},
        {"rewards": False},
    ],
)
def test_the_plan_is_fixed_at_the_first_join(study, setting):
    before = Study.objects.values().get()
    change_study(study, study.builds, **setting)
    assert Study.objects.values().get() == before | setting
    change(study, **{name: before[name] for name in setting})
    joined(study)
    with pytest.raises(Conflict, match="the plan is fixed"):
        change_study(study, study.builds, title="Dropped", **setting)
    change_study(study, study.builds, completion="NEW", consent_text=study.consent_text + "\r\n")
    assert Study.objects.values_list("title", "completion").get() == (study.title, "NEW")


def test_an_import_under_way_does_not_land_in_a_closed_study(study, tmp_path):
    def close(step, done=0, total=None):
        if step == "Storing labels":
            set_status(Study.objects.get(), "closed")

    (tmp_path / "a.csv").write_text("participant,movie_id,candidate_id,answer\nann,1,2,yes")
    with pytest.raises(Conflict, match="verdict is final"):
        import_labels(study, tmp_path / "a.csv", close)
    assert not Label.objects.exists() and not study.participants.exists()


@pytest.mark.parametrize(("minutes", "concluded"), [(59, False), (61, True)])
def test_someone_who_has_gone_for_an_hour_is_done(db, minutes, concluded):
    study = make_study(target_participants=2)
    crowd(study, ALPHA_WINS, range(2), [1])
    study.participants.filter(username="person-0").update(completed_at=timezone.now())
    Label.objects.update(changed_at=timezone.now() - timedelta(minutes=minutes))
    assert bool(study_report(study)["conclusion"]) == concluded


def test_pausing_and_waiting_does_not_bring_on_the_planned_look(db):
    study = make_study(target_participants=2)
    crowd(study, ALPHA_WINS, range(2), [1])
    set_status(study, "paused")
    long_ago = timezone.now() - timedelta(hours=5)
    change(study, switched_at=long_ago)
    Label.objects.update(changed_at=long_ago)
    assert study_report(study)["deciding"]["done"] == 0
    set_status(study, "open")
    assert study_report(study)["deciding"]["done"] == 0


def test_a_lead_that_one_look_would_call_a_win_needs_the_planned_size(db):
    outcomes = []
    for slug, size in [("open-ended", None), ("cut-short", 40), ("planned", 8)]:
        study = make_study(slug, ["alpha", "beta"], target_participants=size, task_quota=8)
        crowd(study, (0.6, 0.45))
        set_status(study, "closed")
        [pair] = study_report(study)["comparisons"]
        assert pair["p_adjusted"] < 0.04
        outcomes.append(pair["outcome"])
    assert outcomes == ["close", "close", "beats"]


def test_racing_answers_fall_on_one_side_of_the_one_conclusion(transactional_db):
    study = make_study(target_participants=6, task_quota=8)
    player = joined(study)
    cards = [card["id"] for movie in (1, 2, 3) for card in deck_of(player.start(movie).json())]
    owner = [study.participants.get().id]
    crowd(study, ALPHA_WINS, range(6))

    def act(turn):
        try:
            record_answer(owner, cards[turn], "similar")
            if turn in (20, 21, 22):
                study_report(study)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(act, range(len(cards))))
    report = study_report(study)
    assert report["labels"] == Conclusion.objects.get().figures["labels"] > 6 * 8 * 20
    assert report["labels"] + report["late"]["labels"] == 6 * 8 * 20 + 60
