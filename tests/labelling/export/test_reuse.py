"""One study's labels in another, and back in their own."""

from random import Random

import pandas as pd
import pytest
from django.utils import timezone

from labelling.analysis.report.text import report_text
from labelling.errors import Conflict
from labelling.labels.importing import import_labels
from labelling.models import Batch, Label, Study
from labelling.play.privacy import withdraw
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from labelling.studies.life_cycle import set_status
from labelling.studies.plan import change_study
from models_catalog.errors import InputError
from tests.crowds import crowd
from tests.factories import make_answers, make_build, make_movies, make_random_build, make_study

MOVIES = range(1, 13)


def is_good(movie, candidate):
    return (movie + candidate) % 2 == 0


@pytest.fixture
def earlier(db):
    """Twelve people who agree entirely, on two models that are right half of the time."""
    make_movies(600)
    study = make_study(models=["alpha", "beta"])
    for person in range(12):
        for movie in MOVIES:
            pairs = Random(f"{person} {movie}").sample(sorted(study.pools.of(movie).ranks), 20)
            answers = {id: "similar" if is_good(movie, id) else "not_similar" for id in pairs}
            make_answers(study, f"bado-{person}", movie, answers)
    return study


@pytest.fixture
def file(earlier, export, tmp_path):
    """Its export, cut to the four documented columns."""
    labels = pd.read_csv(export(earlier, ["labels"], ["csv"]) / "labels.csv")
    labels.iloc[:, :4].to_csv(tmp_path / "cut.csv", index=False)
    return tmp_path / "cut.csv"


@pytest.fixture
def with_junk(earlier):
    """A new model with two good picks and eighteen bad ones that nobody has judged."""
    lists = {}
    for movie in MOVIES:
        pool = earlier.pools.of(movie).ranks
        bad = [id for id in range(20, 600) if id not in pool and not is_good(movie, id)]
        lists[movie] = [id for id in pool if is_good(movie, id)][:2] + bad[:18]
    builds = [*earlier.builds, make_build("junk", lists)]
    return create_study("second", builds, status="open", target_participants=10)


def test_labels_of_unknown_sampling_are_shown_and_decide_nothing(with_junk, file, admin_client):
    import_labels(with_junk, file)
    assert study_report(with_junk)["conclusion"] is None, "they fill no place"
    set_status(with_junk, "closed")
    report = study_report(with_junk)
    assert (report["models"][0]["name"], report["models"][0]["precision"]) == ("junk", 1)
    assert report["agreement"]["alpha"] == 1 and report["tests"]["precision"]["p"] < 0.001
    assert (report["verdict"]["winner"], report["comparisons"]) == (None, [])
    assert {model["rank"] for model in report["models"]} == {None}
    assert "create_study NEW --like second" in report_text(report)
    page = admin_client.get("/console/studies/second/scoreboard/").text
    assert "cannot decide" in page and "new-study/?like=second" in page


def test_dealt_labels_decide_alone_beside_them(with_junk, file, admin_client):
    import_labels(with_junk, file)
    crowd(with_junk, (0.9, 0.5, 0.1), range(10))
    with_junk.participants.update(completed_at=timezone.now())
    report = study_report(with_junk)
    assert (report["labels"], report["deciding"]["labels"]) == (2880 + 1600, 1600)
    assert {m["name"]: m["rank"] for m in report["deciding"]["models"]} == {
        "alpha": 1,
        "beta": 2,
        "junk": 3,
    }
    assert "The answers that decide" in admin_client.get("/console/studies/second/scoreboard/").text


def test_a_uniform_sample_may_be_declared_and_then_decides(earlier, file):
    same = create_study("same", earlier.builds, status="open")
    import_labels(same, file)
    assert import_labels(same, file, uniform=True).changed == 2880
    assert study_report(same)["comparisons"] == study_report(earlier)["comparisons"] != []


def test_a_declaration_that_the_file_belies_is_refused(with_junk, file):
    with pytest.raises(InputError, match=r"not a uniform sample.* are junk's"):
        import_labels(with_junk, file, uniform=True)
    assert not Batch.objects.exists()


@pytest.mark.parametrize("added", [0, 1])
def test_changing_the_models_during_an_import_refuses_the_import(earlier, file, added):
    study = create_study("second", earlier.builds)
    builds = [make_random_build("new", 5), *earlier.builds][: 2 + added]

    def swap(step, done=0, total=None):
        if step == "Storing labels":
            change_study(Study.objects.named("second"), builds)

    with pytest.raises(Conflict, match="models or movies of second changed"):
        import_labels(study, file, swap)
    assert study_report(study)["labels"] == 0
    import_labels(Study.objects.named("second"), file)
    with pytest.raises(Conflict, match="plan is fixed"):
        change_study(study, earlier.builds)


@pytest.mark.parametrize("spelling", [str, str.upper, "imported:{}".format])
def test_a_cut_export_neither_doubles_anyone_nor_revives_a_withdrawal(earlier, file, spelling):
    labels = pd.read_csv(file)
    labels.assign(participant=labels.participant.map(spelling)).to_csv(file, index=False)
    withdraw(earlier.participants.first())
    before = study_report(earlier)
    assert import_labels(earlier, file).own == 2880
    assert study_report(earlier) == before


def test_a_withdrawal_reaches_copies_made_before_during_and_after_it(earlier, file):
    before, during, after = (create_study(slug, earlier.builds) for slug in ("a", "b", "c"))
    leaver = earlier.participants.first()
    import_labels(before, file)

    def leave(step, done=0, total=None):
        if step == "Storing participants":
            withdraw(leaver)

    with pytest.raises(Conflict, match="Run it again"):
        import_labels(during, file, leave)
    import_labels(after, file)
    assert not Label.objects.filter(task__participant__username__endswith=leaver.username).exists()
    assert [study_report(study)["participants"] for study in (before, during, after)] == [11, 0, 11]


def test_an_import_takes_over_from_one_that_was_killed(earlier, file, monkeypatch):
    study = create_study("second", earlier.builds)
    with monkeypatch.context() as dying:
        dying.setattr("labelling.labels.importing.land", lambda *given, **more: None)
        dying.setattr("labelling.labels.storing._discard_abandoned", lambda study: None)
        import_labels(study, file)
    Batch.objects.update(state="staging")
    assert study.participants.count() == 12 and study_report(study)["participants"] == 0
    assert import_labels(study, file).added == study_report(study)["labels"] == 2880
    assert Label.objects.count() == 2 * 2880
