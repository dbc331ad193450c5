import csv
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from labelling.models import Study
from labelling.play.accounts import create_accounts
from labelling.play.shelves import shelves_of
from labelling.results.report import study_report
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.similarity.builds import delete_build
from tests.factories import make_answers, make_build, make_random_build
from tests.players import joined

PAGE = "/console/studies/pilot/"


def save(client, url, builds, **fields):
    fields = {"title": "Mine", "consent_text": "Yes?", "builds": [b.id for b in builds], **fields}
    return client.post(url, fields, follow=True).text


def test_a_new_study_is_a_draft_of_its_maker_with_a_link_to_paste(client, study, experimenter):
    fields = {"slug": "new", "id_parameter": "survey_code", "movies": "3, 2\nAny (id 7)"}
    page = save(client, "/console/new-study/", study.builds[:2], **fields)
    new = Study.objects.get(slug="new")
    assert (new.owner, new.status, new.fixed_movies) == (experimenter, "draft", [2, 3, 7])
    assert new.builds == study.builds[:2]
    assert "/s/new/?survey_code=%SURVEY_CODE%" in page
    assert "/s/pilot/?PROLIFIC_PID={{%PROLIFIC_PID%}}" in client.get(PAGE).text


def test_models_and_movies_change_only_until_someone_joins(client, study):
    create_accounts(study, 2)
    assert len(shelves_of(study).playable) == 60
    narrow = make_build("narrow", {1: [2, 3, 4, 5, 6]})
    assert "0 of 1 movies" in save(client, PAGE + "settings/", [narrow], movies="9")
    save(client, PAGE + "settings/", [narrow])
    assert shelves_of(Study.objects.get()).playable == {1}
    joined(study)
    refusal = save(client, PAGE + "settings/", study.builds, movies="1", title="Dropped")
    assert "Nothing was saved" in refusal and "the models and the movies cannot" in refusal
    assert "Saved." in client.post(PAGE + "settings/", {"title": "Renamed"}, follow=True).text
    client.post(PAGE + "delete/")
    stored = Study.objects.get()
    assert (stored.builds, stored.fixed_movies, stored.title) == ([narrow], [], "Renamed")


def test_a_closed_study_neither_reopens_nor_takes_labels(client, study):
    for status in ("paused", "open", "closed"):
        client.post(PAGE + "status/", {"status": status})
        assert Study.objects.get().status == status
    assert (
        "verdict is final. Start"
        in client.post(PAGE + "status/", {"status": "open"}, follow=True).text
    )
    table = b"participant,movie_id,candidate_id,answer\nann,1,2,similar\n"
    client.post(PAGE + "labels/", {"file": SimpleUploadedFile("labels.csv", table)})
    run_waiting_jobs()
    assert Study.objects.get().status == "closed" and not study.participants.exists()


def test_exclusion_needs_a_reason_and_can_be_undone(client, study):
    joined(study, platform_id="p1").play(1)
    url, chosen = f"{PAGE}participants/exclusions/", {"chosen": study.participants.get().id}
    for reason, counted in [(" ", 1), ("Rushed", 0), (None, 1)]:
        form = {"exclude": "", "reason": reason} if reason else {}
        page = client.post(url, chosen | form, follow=True).text
        assert study_report(study)["participants"] == counted
        assert ("Rushed" in page) == (not counted)


def test_platform_ids_show_only_on_the_payment_list_and_never_as_formulas(
    client, admin_client, study
):
    joined(study, platform_id="@SUM-1").play(1)
    assert "@SUM-1" in client.get(PAGE + "payments/").text
    [row] = csv.DictReader(
        client.get(PAGE + "payments.csv").content.decode("utf-8-sig").splitlines()
    )
    assert (row["platform_id"], row["status"], row["tasks"]) == ("'@SUM-1", "unfinished", "1")
    others = [PAGE, PAGE + "participants/", "/api/studies/pilot/quality/"]
    for url in [*others, "/console/experimenters/"]:
        reply = admin_client.get(url)
        assert reply.status_code == 200 and "SUM-1" not in reply.text


def test_a_form_that_was_open_during_a_rebuild_keeps_the_builds_that_it_showed(client, study):
    shown = make_random_build("mine", 4)
    make_random_build("mine", 5)
    save(client, "/console/new-study/", [shown], slug="new")
    assert Study.objects.get(slug="new").builds == [shown]


def test_a_build_that_is_gone_or_someone_elses_cannot_be_ticked(client, study, admin_user):
    gone = make_random_build("gone", 4)
    delete_build(type(gone).objects.get(id=gone.id))
    for build in (gone, make_random_build("secret", 5, owner=admin_user, private=True)):
        page = save(client, "/console/new-study/", [build], slug="new")
        assert "replaced or removed" in page and "secret" not in page


def test_the_overview_lists_the_set_and_names_what_cannot_be_played(client, study):
    narrow = make_build("narrow", {1: [2, 3, 4, 5, 6], 2: [1]})
    page = save(client, PAGE + "settings/", [narrow, study.builds[0]], movies="Movie 1\n2")
    assert "2 was read as the id of Movie 2 (1952)" in page and "Movie 1 (1951)" in page
    assert re.findall(r">([^<]+)</a>: ([^<]+)</li>", page) == [("Movie 2 (1952)", "narrow")]


def test_every_page_counts_participants_alike(client, study):
    create_accounts(study, 5)
    joined(study, platform_id="idle")
    for name in ("ann", "bo", "cy"):
        make_answers(study, name, 1, {2: "similar"})
    study.participants.filter(username="cy").update(exclusion_reason="Rushed")
    for url in ("/console/", PAGE + "participants/", PAGE + "scoreboard/"):
        text = re.sub(r"<[^>]+>", " ", client.get(url).text)
        assert re.findall(r"(\d+)\D+of (\d+) who joined", text) == [("2", "4")]
    assert study_report(study)["participants"] == 2
