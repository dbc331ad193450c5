from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F

from labelling.models import Card, Study, Task
from labelling.results.report import study_report
from tests.crowds import crowd
from tests.factories import make_study
from tests.players import change, deck_of, joined

API = "/api/studies/pilot/"


@pytest.fixture
def flooded(db):
    """Six people, and twelve scripts that answer at once, in a study planned for ten."""
    study = make_study(screening=True, target_participants=10, task_quota=1)
    crowd(study, (0.2, 0.2, 0.2), range(6))
    for _ in range(12):
        joined(study).play(1, "similar")
    # However slow this machine is, they took nine seconds at most.
    Task.objects.filter(cards__isnull=False).update(started_at=F("locked_at"))
    return study


def test_scripts_are_set_aside_visibly_and_fill_no_place(flooded, admin_client):
    report = study_report(flooded)
    assert (report["participants"], report["deciding"]["done"], report["conclusion"]) == (
        6,
        6,
        None,
    )
    assert report["set_aside"] == {"participants": 12, "tasks": 12, "labels": 240}
    assert report["overall"]["precision"] < 0.25
    assert "Set aside: 240 answers" in admin_client.get("/console/studies/pilot/scoreboard/").text
    joined(flooded)


@pytest.mark.parametrize(("action", "counted"), [("admit", 18), ("exclude", 6)])
@pytest.mark.parametrize("through", ["api", "console"])
def test_one_action_admits_or_excludes_them_all(flooded, admin_client, action, counted, through):
    if through == "api":
        ids = [p["id"] for p in admin_client.get(f"{API}quality/").json() if p["tasks_set_aside"]]
        body = {"participants": ids, "action": action, "reason": "Script"}
        assert admin_client.post(f"{API}exclusions/", body, "application/json").status_code == 200
    else:
        page = "/console/studies/pilot/participants/"
        ids = " ".join(map(str, admin_client.get(page).context["set_aside"]))
        admin_client.post(f"{page}exclusions/", {"chosen": ids, action: "", "reason": "Script"})
    report = study_report(flooded)
    assert (report["participants"], report["set_aside"]["labels"]) == (counted, 0)
    assert report["excluded"]["participants"] == 18 - counted


def test_someone_elses_participant_spoils_the_whole_action(study, admin_client):
    joined(study), joined(other := make_study("other"))
    ids = [study.participants.get().id, other.participants.get().id]
    body = {"participants": ids, "action": "exclude", "reason": "Both"}
    assert admin_client.post(f"{API}exclusions/", body, "application/json").status_code == 400
    assert study_report(study)["excluded"]["participants"] == 0


@pytest.mark.parametrize("answer", ["similar", "skip"])
@pytest.mark.parametrize(("seconds", "counted"), [(9.9, 0), (10.1, 20)])
def test_a_burst_is_timed_from_the_start_of_its_task(study, answer, seconds, counted):
    change(study, screening=True)
    joined(study).play(1, answer)
    last = Task.objects.get().labels.latest("changed_at").changed_at
    Task.objects.update(started_at=last - timedelta(seconds=seconds))
    assert study_report(study)["labels"] == counted


def test_the_plan_may_name_a_number_of_failed_attention_cards(study):
    call_command("create_study", "checked", like="pilot", attention_limit=2)
    study = Study.objects.named("checked")
    player, counted = joined(study), []
    for movie in (1, 2):
        for card in deck_of(player.start(movie).json()):
            asked = Card.objects.get(id=card["id"]).instructed_answer
            player.answer(card, "skip" if asked else "similar")
        counted.append(study_report(study)["labels"])
    assert counted == [20, 0]


@pytest.mark.parametrize(("options", "on"), [({}, True), ({"screening": "off"}, False)])
def test_it_is_on_unless_turned_off(study, admin_client, options, on):
    call_command("create_study", "typed", models="alpha", **options)
    body = {"slug": "posted", "models": ["alpha"], **options}
    assert admin_client.post("/api/studies/", body, "application/json").json()["screening"] == on
    assert Study.objects.named("typed").screening == on
