import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from labelling.models import Bench, Study
from labelling.studies.purge import purge_tmdb
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Build, Job
from models_catalog.similarity.encoder import EMBEDDING_CACHE
from tests import factories
from tests.labelling.evaluation.world import answer_all, judged_pairs, without_encoder, write_pairs

PAGE = "/console/studies/pilot/evaluation/"


@pytest.fixture
def pilot(transactional_db, world, experimenter, client):
    client.force_login(experimenter)
    study = factories.make_study(owner=experimenter)
    answer_all(study, judged_pairs())
    return study


def test_another_experimenter_reaches_neither_the_labels_nor_the_results(
    pilot, client, django_user_model
):
    client.post(f"{PAGE}start/", {"work": "evaluate"})
    run_waiting_jobs()
    assert client.get(f"{PAGE}?format=json").json()["source"] == "study pilot"
    client.force_login(django_user_model.objects.create_user("other", is_staff=True))
    assert client.get(f"{PAGE}?format=json").status_code == 404
    assert "study pilot" not in client.get("/console/evaluation/?format=json").text
    assert client.get("/console/new-study/?like=pilot").status_code == 404
    assert client.post(f"{PAGE}start/", {"work": "train"}).status_code == 404
    assert Job.objects.count() == 1


@pytest.mark.parametrize("work", ["evaluate", "train"])
def test_a_job_fails_once_the_study_is_no_longer_its_users(pilot, client, work):
    client.post(f"{PAGE}start/", {"work": work})
    Study.objects.update(owner=None)
    run_waiting_jobs()
    assert "no study named 'pilot'" in Job.objects.get().message
    assert not Bench.objects.exists()


def test_an_experimenters_file_does_not_replace_the_operators_learned(pilot, client, tmp_path):
    without_encoder(tmp_path)
    content = write_pairs(tmp_path / "pairs.csv", judged_pairs()).read_bytes()
    upload = SimpleUploadedFile("mine.csv", content)
    client.post("/console/evaluation/start/", {"work": "train", "file": upload})
    run_waiting_jobs()
    assert Build.objects.latest("id").name == f"learned-file-{pilot.owner.id}"
    assert "pairs from mine.csv" in client.get("/console/evaluation/").text


def test_a_purge_of_tmdbs_data_deletes_the_kept_embeddings(world, data_dir):
    (data_dir / EMBEDDING_CACHE).touch()
    purge_tmdb()
    assert not (data_dir / EMBEDDING_CACHE).exists()
