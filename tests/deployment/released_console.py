"""What the staff did in the first release's console. Runs in that release's `shell` only."""

import time

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from labelling.tokens import create_token

from labelling.models import Study
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Job

LISTS = "movie_id,candidate_id,rank\n" + "".join(
    f"{movie},{movie + rank},{rank}\n" for movie in range(1, 31) for rank in range(1, 21)
)
LABELS = "participant,movie_id,candidate_id,answer\n" + "".join(
    f"{name},{movie},{movie + rank},{'similar' if rank % step else 'not_similar'}\n"
    for name, step in [("ann", 2), ("bo", 3)]
    for movie in (1, 5)
    for rank in range(1, 6)
)


def signed_in(username):
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username=username))
    return client


def start(client, page, text=None, **form):
    """Start a job from a console page, and return its id."""
    if text:
        form["file"] = SimpleUploadedFile("upload.csv", text.encode())
    earlier = Job.objects.count()
    client.post(f"/console/{page}", form)
    return Job.objects.order_by("id")[earlier].id


def finish(job_id):
    # The server's worker may take the job first.
    while (job := Job.objects.get(id=job_id)).is_active:
        run_waiting_jobs()
        time.sleep(0.05)
    assert job.state == "done", job.message


def set_up_studies():
    owner = User.objects.create_user("erin", is_staff=True)
    client = signed_in("erin")
    finish(start(client, "models/upload/", LISTS, name="erins"))
    for slug in ("pilot", "later"):
        study = {"slug": slug, "models": ["erins", "cf-cosine", "tfidf"], "attention_cards": True}
        assert client.post("/api/studies/", study, "application/json").status_code == 201
    Study.objects.filter(owner=owner).update(status="open")
    Study.objects.filter(slug="later").update(id_parameter="PROLIFIC_PID", completion="PERSONA1")
    finish(start(client, "studies/pilot/labels/", LABELS))
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    return {"token": create_token(owner, "scripts"), "cookies": cookies}


def queue_jobs():
    """With no worker running. None of them changes a study whose figures are compared."""
    client = signed_in("erin")
    return {
        "labels": start(client, "studies/later/labels/", LABELS),
        "model": start(client, "models/upload/", LISTS, name="erins-second"),
        "evaluation": start(client, "studies/pilot/evaluation/start/", work="evaluate"),
    }
