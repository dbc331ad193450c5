from io import BytesIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.jobs.uploads import MAX_UPLOAD_BYTES
from models_catalog.models import Build, Job
from models_catalog.similarity.builds import load_lists
from tests.factories import make_build


def upload(client, name):
    file = SimpleUploadedFile("lists.csv", b"movie_id,candidate_id,rank\n1,2,1\n")
    return client.post("/console/models/upload/", {"name": name, "file": file}, follow=True).text


def test_a_name_belongs_to_whoever_uploads_under_it_first(client, study, django_user_model):
    rival = Client()
    rival.force_login(django_user_model.objects.create_user("rival", is_staff=True))
    for uploader in (client, rival, client):
        upload(uploader, "mine")
    run_waiting_jobs()
    owners = Build.objects.filter(name="mine").values_list("owner__username", flat=True)
    assert list(owners) == ["experimenter", "experimenter"]
    assert "Imported mine" in client.get("/console/models/").text
    assert "someone else" in rival.get("/console/models/").text


@pytest.mark.parametrize("name", ["alpha", "tmdb", "tfidf"])
def test_an_experimenter_cannot_take_a_shared_models_name(client, study, name):
    upload(client, name)
    run_waiting_jobs()
    assert Build.objects.count() == len(study.builds)
    assert not Job.objects.filter(state="done").exists()


def test_an_upload_past_the_limit_is_refused_unread(client):
    reply = client.post("/console/models/upload/", CONTENT_LENGTH=str(2 * MAX_UPLOAD_BYTES))
    assert reply.status_code == 413 and "512" in reply.text
    assert reply["Connection"] == "close"


def test_the_browser_cannot_name_a_path_on_the_server(admin_client, tmp_path):
    reply = admin_client.post("/console/catalogue/download/", {"release": tmp_path}, follow=True)
    assert "valid choice" in reply.text and not Job.objects.exists()


def test_vectors_are_uploaded_with_their_ids(client, study, data_dir):
    array = BytesIO()
    np.save(array, [[1, 0], [0, 1], [1, 0.1]])
    for ids in (b"4\n5\n", b"4\n5\n6\n"):
        files = {
            "file": SimpleUploadedFile("vectors.npy", array.getvalue()),
            "ids": SimpleUploadedFile("ids.txt", ids),
        }
        # With a token, the files are read once before the view, to tell a repeated form.
        form = {"name": "mine", "csrfmiddlewaretoken": "page", **files}
        client.post("/console/models/upload/", form)
        run_waiting_jobs()
    refused, imported = Job.objects.order_by("id").values_list("message", flat=True)
    assert "vectors.npy has 3 rows and ids.txt has 2 ids" in refused
    assert "Imported mine: 3 of" in imported
    assert "Imported mine: 3 of" in client.get("/console/models/").text
    assert [id for id, _ in load_lists(Build.objects.get(name="mine")).of(4)] == [6, 5]
    assert not list(data_dir.glob("uploads/*"))


def test_a_file_of_several_models_cannot_take_someone_elses_name(client, study):
    make_build("mine-b", {1: [2]})
    file = SimpleUploadedFile("lists.csv", b"model,movie_id,candidate_id\na,1,2\nb,1,3\n")
    client.post("/console/models/upload/", {"name": "mine", "file": file})
    run_waiting_jobs()
    assert "mine-b belongs to someone else" in Job.objects.get().message
    assert Build.objects.filter(name__startswith="mine").count() == 1
