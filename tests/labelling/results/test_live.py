import time
from datetime import timedelta

import pytest
from django.utils import timezone

from labelling.analysis.scored import score
from labelling.labels.loading import fresh_ledger, load_ledger, update_ledger
from labelling.models import Card, Origin, Study, Task
from labelling.play.privacy import withdraw
from labelling.results import live
from labelling.results.quality import participant_quality
from labelling.results.report import build_report, study_report
from labelling.studies.creating import pool_for
from labelling.studies.filling import fill_simulated_study
from tests.factories import make_answers, make_study

URL = "/api/studies/pilot/scoreboard/"


def test_the_api_gives_the_current_report(played, admin_client):
    assert admin_client.get(URL).json() == study_report(played)
    make_answers(played, "late", 1, {next(iter(pool_for(played, 1).ranks)): "skip"})
    assert admin_client.get(URL).json()["participants"] == 9


def test_the_api_is_for_the_studys_own_staff(study, client, experimenter):
    assert client.get(URL).status_code == 403
    client.force_login(experimenter)
    assert client.get(URL).status_code == 404
    Study.objects.update(owner=experimenter)
    assert client.get(URL).status_code == 200


def test_an_updated_ledger_gives_the_same_report_as_a_fresh_one(played):
    Card.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    ledger = load_ledger(played)
    first, second, third = Task.objects.order_by("id")[3:30:9]
    first.cards.update(answer="", changed_at=timezone.now())
    second.cards.update(answer="skip", changed_at=ledger.read_at - timedelta(seconds=5))
    withdraw(third.participant)
    make_answers(played, "new", 9, dict.fromkeys(pool_for(played, 9).ranks, "similar"))
    make_answers(make_study("other"), "stranger", 1, {2: "similar"})

    for _ in range(2):
        ledger = update_ledger(played, ledger)
        assert build_report(played, score(played, ledger)) == study_report(played)


def test_an_updated_ledger_notices_an_import(played):
    ledger = load_ledger(played)
    played.participants.create(username="elsewhere", origin=Origin.IMPORTED)
    make_answers(played, "elsewhere", 1, {2: "similar"}).cards.update(changed_at=None)
    assert build_report(played, score(played, update_ledger(played, ledger)))["participants"] == 9


def test_a_large_study_is_read_whole_only_once(played, monkeypatch):
    monkeypatch.setattr("labelling.labels.loading.SMALL_CARDS", 100)
    Card.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    first = fresh_ledger(played)
    assert fresh_ledger(played).cards is first.cards
    make_answers(played, "late", 1, {2: "similar"})
    assert participant_quality(played)[-1]["answers"] == 1


@pytest.mark.django_db(transaction=True)
def test_a_large_study_is_kept_fresh_in_the_background(django_assert_num_queries):
    study = fill_simulated_study("large", make_study().builds, participants=40, tasks=60)
    before = live.live_snapshot(study).report
    watcher = live.watchers[study.pk]
    try:
        with django_assert_num_queries(0):
            live.live_snapshot(study)
        study.participants.filter(username="simulated-001").update(exclusion_reason="Bot")
        make_answers(study, "late", 1, {2: "similar"})
        expected, deadline = study_report(study), time.monotonic() + 30
        while live.live_snapshot(study).report != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        assert live.live_snapshot(study).report == expected != before
    finally:
        watcher.stopped.set()
        watcher.join()
    assert not live.watchers
