"""The manual's weekly pipeline, run as written against a real server and worker."""

import csv
import json
import re
import subprocess

import requests

from tests.deployment.crowd import Client
from tests.installation import ROOT, program

MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8").partition("### A weekly pipeline")[2]
OPEN_STUDY, FETCH_VERDICT = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[:2]
SET_UP = """
from labelling.access.tokens import create_token
ids = list(Movie.objects.order_by("id").values_list("id", flat=True))
with open("lists.csv", "w") as file:
    print("movie_id,candidate_id,rank", file=file)
    for at, id in enumerate(ids):
        for rank in range(1, 21):
            print(id, ids[at - rank], rank, sep=",", file=file)
print(create_token(User.objects.create_user("pipeline", is_staff=True), "Weekly"))
"""


def play_against(site, lists, people):
    """Simulated people, who like every card but those in `lists`, play a task each."""
    with lists.open() as file:
        disliked = {(int(row[0]), int(row[1])) for row in list(csv.reader(file))[1:]}
    for _ in range(people):
        person = Client(site.url, "week-1")
        movie = person.call("GET", "studies/week-1/movies/")["results"][0]["id"]
        task = person.call("POST", "studies/week-1/tasks/", {"movie": movie})
        for card in task["cards"] + task["upcoming"]:
            answer = "not_similar" if (movie, card["movie"]["id"]) in disliked else "similar"
            person.call("PUT", f"cards/{card['id']}/", {"answer": answer})
        person.call("POST", f"tasks/{task['id']}/finish/")


def test_the_manuals_pipeline_runs_from_an_upload_to_a_verdict(install_demo):
    program("curl"), program("jq")
    site = install_demo()
    token = site.run("shell", "-c", SET_UP).split()[-1]
    site.serve()

    def shell(script, week):
        environment = site.environment | {"SITE": site.url, "TOKEN": token, "WEEK": week}
        options = {"cwd": site.folder, "env": environment, "text": True, "timeout": 300}
        return subprocess.run(["sh", "-c", script], capture_output=True, **options)

    opened = shell(OPEN_STUDY, "week-1")
    assert opened.returncode == 0, opened.stdout + opened.stderr
    assert "Imported weekly" in opened.stdout
    assert json.loads(shell(FETCH_VERDICT, "week-1").stdout)["provisional"]

    play_against(site, site.folder / "lists.csv", people=24)
    staff, study = requests.Session(), f"{site.url}/api/studies/week-1"
    staff.headers["Authorization"] = f"Bearer {token}"
    # They answered faster than anyone could, so the screening has set them aside.
    everyone = [person["id"] for person in staff.get(f"{study}/quality/").json()]
    assert staff.post(f"{study}/exclusions/", json={"participants": everyone, "action": "admit"}).ok
    assert staff.put(f"{study}/status/", json={"status": "closed"}).ok
    verdict = json.loads(shell(FETCH_VERDICT, "week-1").stdout)
    assert (verdict["challenger"], verdict["provisional"]) == ("worse", False), verdict

    (site.folder / "lists.csv").write_text("movie_id,candidate_id,rank\n1,2,first\n")
    failed = shell(OPEN_STUDY, "week-2")
    assert failed.returncode == 1 and "lists.csv, line 2" in failed.stdout
    assert "not_found" in shell(FETCH_VERDICT.partition(" |")[0], "week-2").stdout
