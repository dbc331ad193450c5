from datetime import timedelta

import pytest
from django.utils import timezone

from labelling.labels import rows
from labelling.labels.importing import import_labels
from labelling.models import Label, Study, Task
from labelling.play.privacy import withdraw
from labelling.results import report as reporting
from labelling.results.report import study_report
from tests.factories import make_answers, make_study

URL = "/api/studies/pilot/scoreboard/"


def test_the_api_gives_the_current_report(played, admin_client):
    assert admin_client.get(URL).json() == study_report(played)
    make_answers(played, "late", 1, {next(iter(played.pools.of(1).ranks)): "skip"})
    assert admin_client.get(URL).json()["participants"] == 9


def test_the_api_is_for_the_studys_own_staff(study, client, experimenter):
    assert client.get(URL).status_code == 403
    client.force_login(experimenter)
    assert client.get(URL).status_code == 404
    Study.objects.update(owner=experimenter)
    assert client.get(URL).status_code == 200


@pytest.fixture
def large(played, monkeypatch):
    """Kept in memory, with all of its answers an hour old."""
    monkeypatch.setattr(rows, "LARGE", 100)
    monkeypatch.setattr(rows, "_kept", {})
    Label.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    study_report(played)
    return played


def read_afresh(study):
    rows._kept.clear()
    return study_report(study)


def test_kept_rows_give_the_same_report_as_fresh_ones(large):
    first, second, third = Task.objects.order_by("id")[3:30:9]
    first.labels.update(answer="", changed_at=timezone.now())
    second.labels.update(answer="skip", changed_at=timezone.now() - timedelta(seconds=5))
    withdraw(third.participant)
    make_answers(large, "new", 9, dict.fromkeys(large.pools.of(9).ranks, "similar"))
    make_answers(make_study("other"), "stranger", 1, {2: "similar"})
    assert study_report(large) == study_report(large) == read_afresh(large)


def test_a_large_study_is_read_whole_only_once(large):
    before = study_report(large)
    Label.objects.update(answer="skip")
    assert study_report(large) == before != read_afresh(large)


def test_kept_rows_show_the_old_import_until_the_new_one_lands(large, tmp_path):
    def load(*lines, progress=lambda *step: None):
        (tmp_path / "a.csv").write_text("\n".join(["user,movie_id,candidate_id,answer", *lines]))
        import_labels(large, tmp_path / "a.csv", progress)

    load("a,1,2,yes", "a,3,4,yes")
    before, meanwhile = study_report(large), []
    load("a,1,2,no", "b,1,2,no", progress=lambda *step: meanwhile.append(study_report(large)))
    assert len(meanwhile) > 3 and all(report == before for report in meanwhile)
    after = study_report(large)
    assert after == read_afresh(large) and after["imported"] == {"participants": 2, "labels": 3}


def test_a_large_studys_scoreboard_is_shared_briefly(large, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(reporting, "STALE_SECONDS", 1e9)
    before = reporting.live_snapshot(large)
    make_answers(large, "late", 1, {2: "similar"})
    with django_assert_num_queries(0):
        assert reporting.live_snapshot(large) is before
    monkeypatch.setattr(reporting, "STALE_SECONDS", 1e-3)
    assert reporting.live_snapshot(large).report["participants"] == 9
