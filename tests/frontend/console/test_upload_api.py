import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from labelling.access.tokens import create_token
from labelling.models import Label, Token
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.jobs.uploads import MAX_UPLOAD_BYTES
from models_catalog.models import Build, Job

LISTS = b"movie_id,candidate_id,rank\n1,2,1\n"
LABELS = "annotator,movie_id,candidate_id,judgement\nZoë,1,2,yes\nZoë,1,3,no\n".encode("mac-roman")
MODELS = "/api/models/upload/"

# A running job's heartbeat has a connection of its own, which must see the job.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def script(experimenter, study):
    token = create_token(experimenter, "Pipeline")
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def send(client, address, content, **fields):
    return client.post(address, {"file": SimpleUploadedFile("table.csv", content), **fields})


def outcome(script, reply):
    assert (reply.status_code, reply.json()["finished"]) == (202, False)
    run_waiting_jobs()
    job = script.get(reply["Location"]).json()
    assert job["finished"]
    return job["state"], job["message"]


def test_a_model_of_over_a_megabyte_becomes_its_uploaders(script, client, experimenter):
    padded = b"movie_id,candidate_id,rank,note\n1,2,1," + b"x" * 2**21
    state, message = outcome(script, send(script, MODELS, padded, name="Mine"))
    assert state == "done" and "Imported mine" in message
    assert Build.objects.get(name="mine").owner == experimenter
    assert "Imported mine" in client.get("/console/models/").text


def test_a_faulty_file_fails_its_job(script):
    state, message = outcome(script, send(script, MODELS, LISTS + b"1,3,x\n", name="mine"))
    assert state == "failed" and message.startswith("table.csv, line 3")
    assert not Build.objects.filter(name="mine").exists()


def test_labels_sent_twice_are_added_once(script):
    for _ in range(2):
        reply = send(script, "/api/studies/pilot/labels/", LABELS, encoding="mac-roman")
        state, message = outcome(script, reply)
        assert state == "done" and "as mac-roman: Zoë." in message
    labels = Label.objects.order_by("candidate_id")
    assert [label.answer for label in labels] == ["similar", "not_similar"]


def test_the_console_takes_an_encoding_too(client, study):
    assert 'name="encoding"' in client.get("/console/studies/pilot/").text
    send(client, "/console/studies/pilot/labels/", LABELS, encoding="mac-roman")
    run_waiting_jobs()
    assert study.participants.get().username.endswith("Zoë")


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({}, 400, "name: This field is required"),
        ({"name": "alpha"}, 409, "someone else's"),
        ({"name": "mine", "encoding": "klingon"}, 400, "no encoding 'klingon'"),
        ({"name": "mine", "encodng": "utf-8"}, 400, "Did you mean 'encoding'"),
    ],
)
def test_a_faulty_request_stores_nothing(script, data_dir, fields, status, cause):
    reply = send(script, MODELS, LISTS, **fields)
    assert reply.status_code == status and cause in reply.json()["detail"]
    assert not Job.objects.exists() and not list(data_dir.glob("uploads/*"))


def test_only_a_valid_token_lifts_the_limit_and_only_so_far(script):
    reply = script.post(MODELS, CONTENT_LENGTH=str(2 * MAX_UPLOAD_BYTES))
    assert reply.status_code == 413 and "512 MB" in reply.json()["detail"]
    Token.objects.all().delete()
    reply = script.post(MODELS, CONTENT_LENGTH=str(2**21))
    assert reply.status_code == 413 and "valid token" in reply.json()["detail"]
