import json
from datetime import timedelta
from io import StringIO
from uuid import uuid4

import krippendorff
import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from scipy.stats import chi2_contingency, chisquare

from labelling.analysis.report.quality import participant_quality
from labelling.labels.loading import load_labels
from labelling.models import Label, Origin, Status, Study, Task
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from models_catalog.models import Build, Catalogue, Movie
from tests.factories import make_answers, make_build, make_movies, make_study


def run(*arguments):
    out = StringIO()
    call_command("report", *arguments, stdout=out)
    return out.getvalue()


def labels_of(study):
    rows = Label.objects.given().values_list("task__movie", "candidate", "answer", "ranks")
    columns = ["movie", "candidate", "answer", *(build.name for build in study.builds)]
    return pd.DataFrame([(*row[:3], *bytes(row[3])) for row in rows], columns=columns)


def candidates(study, movie=1):
    return list(study.pools.of(movie).ranks)


def test_an_empty_study_reports_nulls(study):
    report = json.loads(run("pilot", "--json"))
    assert (report["labels"], report["participants"]) == (0, 0)
    assert report["agreement"] == {"pairs": 0, "consensus": None, "alpha": None}
    assert {model["precision"] for model in report["models"]} == {None}
    assert report["tests"]["precision"]["p"] is None
    assert "No answers yet" in run("pilot")


def test_an_unknown_study_is_named_in_the_error(study):
    with pytest.raises(CommandError, match="no study named 'nope'"):
        run("nope")


def test_the_figures_match_pandas_and_scipy(played):
    report, labels = json.loads(run("pilot", "--json")), labels_of(played)
    assert report == study_report(played)
    assert (report["labels"], report["participants"]) == (len(labels), 8)
    table = []
    for model in report["models"]:
        own = labels[labels[model["name"]] > 0]
        tp, fp, skips = own.answer.value_counts()[["similar", "not_similar", "skip"]]
        assert (model["tp"], model["fp"], model["skipped"]) == (tp, fp, skips)
        assert (model["precision"], model["fdr"]) == (tp / (tp + fp), fp / len(own))
        votes = own[own.answer != "skip"].groupby(["movie", "candidate"]).answer
        assert model["consensus"] == (votes.nunique()[votes.size() > 1] == 1).mean()
        table.append((tp, fp, len(own)))

        top = own[own[model["name"]] <= 5].answer.value_counts()
        assert report["breakdowns"]["rank"][0]["models"][model["name"]]["tp"] == top["similar"]
        comedy = own[own.movie % 4 == 1].answer.value_counts()
        assert report["breakdowns"]["genre"][1]["models"][model["name"]]["tp"] == comedy["similar"]
        rare = own[own.candidate > 30].answer.value_counts()
        assert (
            report["breakdowns"]["popularity"][-1]["models"][model["name"]]["tp"] == rare["similar"]
        )
        assert report["timeline"][-1]["precision"][model["name"]] == model["precision"]

    tests = report["tests"]
    assert tests["precision"]["p"] == pytest.approx(chi2_contingency([r[:2] for r in table]).pvalue)
    assert tests["exposure"]["p"] == pytest.approx(chisquare([row[2] for row in table]).pvalue)
    votes = pd.crosstab([labels.movie, labels.candidate], labels.answer).drop(columns="skip")
    alpha = krippendorff.alpha(value_counts=votes.to_numpy(), level_of_measurement="nominal")
    assert report["agreement"]["alpha"] == pytest.approx(alpha)


def test_the_verdict_names_the_winner_and_stays_provisional_until_the_end(played):
    report = study_report(played)
    assert report["verdict"]["headline"] == "alpha beats every other model"
    assert [pair["outcome"] for pair in report["comparisons"]] == ["beats", "beats", "close"]
    assert [model["rank"] for model in report["models"]] == [1, 2, 2]
    assert "Provisional" in run("pilot")
    Study.objects.update(target_participants=9, status=Status.CLOSED)
    assert "Provisional" not in run("pilot")


def test_one_participant_gets_a_precision_but_no_interval(study):
    make_answers(study, "ann", 1, dict.fromkeys(candidates(study), "similar"))
    report = study_report(study)
    assert {(model["precision"], model["precision_ci"]) for model in report["models"]} == {
        (1, None)
    }
    assert "Too little data" in run("pilot")


def test_a_study_of_one_model_has_nothing_to_compare(db):
    study = make_study(models=["alone"])
    for number in range(1, 7):
        make_answers(
            study, f"p{number}", number, dict.fromkeys(candidates(study, number), "similar")
        )
    assert "alone has a precision of 100%" in run("pilot")


def test_excluded_participants_and_attention_cards_never_count(study):
    first, second, third, *_ = candidates(study)
    task = make_answers(study, "ann", 1, {first: "similar", second: "similar", third: ""})
    task.labels.filter(candidate=second).update(instructed_answer="not_similar")
    make_answers(study, "bob", 1, {first: "not_similar", second: "skip"})
    study.participants.filter(username="bob").update(exclusion_reason="Too fast")
    study.participants.create(username="cy", withdrawn_at=timezone.now())

    report = study_report(study)
    assert (report["labels"], report["participants"], report["withdrawn"]) == (1, 1, 1)
    reasons = [{"reason": "Excluded by the experimenter", "participants": 1}]
    assert report["excluded"] == {"participants": 1, "labels": 2, "reasons": reasons}
    ann, bob = participant_quality(load_labels(study))
    assert (ann["answers"], ann["attention_passed"], ann["attention_failed"]) == (1, 0, 1)
    assert (ann["agreement"], bob["agreement"], bob["skip_rate"]) == (None, 0, 0.5)


def test_imported_answers_and_pairs_of_no_model_are_kept_and_reported(study):
    outside = min(set(range(2, 61)) - set(candidates(study)))
    make_answers(study, "ann", 1, {candidates(study)[0]: "similar", outside: "not_similar"})
    study.participants.update(origin=Origin.IMPORTED)
    Task.objects.update(size=0)
    Label.objects.update(changed_at=None, batch=study.batches.create(state="landed"))
    report = study_report(study)
    assert (report["labels"], report["imported"]["labels"]) == (2, 2)
    assert (report["unproposed"]["pairs"], report["unproposed"]["fp"]) == (1, 1)
    assert sum(model["fp"] for model in report["models"]) == 0
    assert sum(model["tp"] for model in report["models"]) > 0
    assert sum(model["finished_tasks"]["tp"] for model in report["models"]) == 0
    assert (report["timeline"], report["activity"]["seconds_per_task"]["mean"]) == ([], None)
    assert participant_quality(load_labels(study))[0]["seconds_per_answer"] is None


def test_a_task_is_finished_when_every_card_is_answered_not_when_it_is_locked(study):
    first, second, *_ = candidates(study)
    make_answers(study, "ann", 1, {first: "similar", second: "similar"}, finished=False)
    make_answers(study, "bob", 1, {first: "not_similar", second: ""})
    make_answers(study, "cy", 1, {first: ""})
    now = timezone.now()
    Task.objects.update(started_at=now - timedelta(seconds=90), via="search")
    Label.objects.update(changed_at=now)
    Label.objects.filter(task__participant__username="bob").update(changed_at=now - timedelta(1))

    report = study_report(study)
    activity = report["activity"]
    assert (activity["tasks"], activity["finished_share"]) == (2, 0.5)
    assert activity["seconds_per_task"]["mean"] == pytest.approx(90, abs=0.002)
    assert activity["chosen_via"]["search"] == {"tasks": 2, "share": 1}
    assert report["models"][-1]["finished_tasks"]["fp"] == 0
    assert [player["participant"] for player in report["playing"]["latest"]] == ["ann"]


def test_disputed_pairs_and_worst_misses_come_clearest_first(study):
    split, leaning, hated, liked, *_ = candidates(study)
    for person in range(4):
        votes = {split: person < 2, leaning: person < 1, hated: False, liked: True}
        answers = {id: "similar" if vote else "not_similar" for id, vote in votes.items()}
        make_answers(study, f"p{person}", 1, answers)
    report = study_report(study)
    [alpha] = [model for model in report["models"] if model["name"] == "alpha"]
    assert [pair["candidate"]["id"] for pair in report["disputed"]] == [split, leaning]
    assert [pair["candidate"]["id"] for pair in alpha["worst_misses"]] == [hated, leaning]


def test_overlap_counts_pairs_that_several_lists_hold(db):
    make_movies()
    builds = [
        make_build("a", {1: range(2, 12)}),
        make_build("b", {1: range(8, 14), 2: range(3, 9)}),
    ]
    overlap = study_report(create_study("pilot", builds))["overlap"]
    assert (overlap["pairs"], overlap["shared"]) == (12, 4 / 12)
    assert overlap["by_model"] == {"a": 4 / 10, "b": 4 / 6}


def test_a_purge_takes_only_the_overlap(played):
    before = study_report(played)
    Build.objects.filter(name="beta").update(purged_at=timezone.now())
    assert study_report(Study.objects.get()) == {**before, "overlap": None}


def test_the_survey_leaves_out_excluded_participants(study):
    for name, score, reason in [("ann", 5, ""), ("bob", 2, ""), ("cy", 1, "Bot")]:
        form = [{"question": "Fun?", "answer": score}, {"question": "Else?", "answer": name}]
        study.participants.create(username=name, survey=form, exclusion_reason=reason)
    assert study_report(study)["survey"] == {
        "respondents": 2,
        "statements": [{"question": "Fun?", "counts": [0, 1, 0, 0, 1], "mean": 3.5}],
        "comments": 2,
        "latest_comments": [],
    }


def test_the_report_only_reads(played):
    with CaptureQueriesContext(connection) as queries:
        study_report(played)
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "SAVEPOINT", "RELEASE"}


def test_breakdowns_keep_the_catalogue_that_the_study_began_with(played):
    before = study_report(played)["breakdowns"]
    Movie.objects.update(rating_count=F("id"), genres=["Western"])
    Catalogue.objects.update(revision=uuid4())
    assert study_report(Study.objects.named("pilot"))["breakdowns"] == before

    later = make_study("later")
    make_answers(later, "ann", 1, dict.fromkeys(later.pools.of(1).ranks, "similar"))
    assert [row["label"] for row in study_report(later)["breakdowns"]["genre"]] == ["Western"]
