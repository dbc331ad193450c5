"""Taking back a mistaken upload."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from labelling.errors import Conflict
from labelling.labels.importing import import_labels
from labelling.labels.storing import take_back
from labelling.models import Label, Study, Task
from labelling.studies.creating import create_study
from labelling.studies.life_cycle import set_status
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Build, Job
from models_catalog.storage import data_path
from tests.factories import make_answers, make_study

PAGE = "/console/studies/pilot/"
HEADER = "participant,movie_id,candidate_id,answer\n"


def send(client, url, text=None, **form):
    if text:
        form["file"] = SimpleUploadedFile("upload.csv", text.encode())
    reply = client.post(url, form, follow=True)
    run_waiting_jobs()
    return reply


def upload_model(client):
    rows = "".join(f"1,{rank + 1},{rank}\n" for rank in range(1, 6))
    send(client, "/console/models/upload/", "movie_id,candidate_id,rank\n" + rows, name="mine")
    build = Build.objects.newest("mine")
    return build, f"/console/models/{build.id}/remove/"


def upload_labels(client, study, *rows):
    send(client, PAGE + "labels/", HEADER + "\n".join(rows))
    return f"{PAGE}imports/{study.batches.latest('id').id}/remove/"


def stored():
    rows = Label.objects.values_list("task__participant__username", "candidate", "answer")
    return {(name.removeprefix("imported:"), *rest) for name, *rest in rows}


def test_removing_an_upload_brings_back_the_one_before(client, study):
    (first, _), (second, url) = upload_model(client), upload_model(client)
    assert url in client.get("/console/models/").text
    assert "New studies now get mine" in send(client, url).text
    assert Build.objects.newest("mine") == first and not data_path(second.file).exists()
    assert send(client, url).status_code == 404 and Build.objects.newest("mine") == first


def test_a_model_stays_if_it_is_anothers_or_computed_or_in_a_study(
    client, admin_client, study, django_user_model
):
    build, url = upload_model(client)
    rival = Client()
    rival.force_login(django_user_model.objects.create_user("rival", is_staff=True))
    assert "of your own" in send(rival, url).text
    assert "of your own" in send(admin_client, f"/console/models/{study.builds[0].id}/remove/").text
    create_study("own", [build], owner=study.owner)
    create_study("unseen", [build])
    page = send(client, url).text
    assert "it is in own, 1 of someone" in page and "unseen" not in page
    assert Build.objects.newest("mine") == build and data_path(build.file).exists()


def test_an_evaluation_says_that_a_scored_model_was_removed(client, study):
    _, url = upload_model(client)
    make_answers(study, "ann", 1, {2: "similar", 3: "not_similar"})
    send(client, PAGE + "evaluation/start/", work="evaluate")
    assert "out of date" not in client.get(PAGE + "evaluation/").text
    send(client, url)
    assert "build of mine has been removed" in client.get(PAGE + "evaluation/").text


def test_an_import_goes_alone_though_a_later_one_shares_its_people_and_tasks(client, study):
    first = upload_labels(client, study, "ann,1,2,similar", "ann,5,6,skip", "bo,1,2,similar")
    second = upload_labels(client, study, "ann,1,3,not_similar")
    assert "3 answers from 2 participants" in client.get(PAGE).text
    send(client, first)
    assert stored() == {("ann", 3, "not_similar")}
    assert (study.participants.count(), Task.objects.count()) == (1, 1)
    assert Study.objects.get().plan_fixed_at and send(client, first).status_code == 404
    send(client, second)
    assert not study.participants.exists() and Study.objects.get().plan_fixed_at is None


def test_nobody_is_left_without_answers_and_players_keep_the_plan_fixed(client, study):
    make_answers(study, "player", 1, {2: "similar"})
    upload_labels(client, study, "ann,1,2,similar")
    send(client, upload_labels(client, study, "ann,1,2,not_similar"))
    assert stored() == {("player", 2, "similar")} and study.participants.count() == 1
    assert Study.objects.get().plan_fixed_at


def test_an_import_stays_if_the_study_concludes_before_the_job_runs(client, study):
    client.post(upload_labels(client, study, "ann,1,2,similar"))
    set_status(study, "closed")
    run_waiting_jobs()
    assert "verdict is final" in Job.objects.latest("id").message and len(stored()) == 1


def test_another_studys_import_cannot_be_removed_through_ones_own(client, study, experimenter):
    url = upload_labels(client, study, "ann,1,2,similar")
    make_study("other", owner=experimenter)
    assert send(client, url.replace("pilot", "other")).status_code == 404 and len(stored()) == 1


def test_a_removal_stops_an_import_that_builds_on_it(client, study, tmp_path):
    upload_labels(client, study, "ann,1,2,similar")
    batch = study.batches.get()
    (tmp_path / "more.csv").write_text(HEADER + "ann,1,2,similar\nann,1,3,similar")

    def meanwhile(step, *_):
        if step == "Storing labels":
            take_back(study, batch.id)

    with pytest.raises(Conflict, match="Run it again"):
        import_labels(study, tmp_path / "more.csv", meanwhile)
    assert stored() == set()
