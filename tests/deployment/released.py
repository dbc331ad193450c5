"""An installation of the first release, filled and backed up by that release's own code."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest
import requests

from tests.deployment.crowd import Client
from tests.installation import ROOT, Installation, program

COMMIT = "07d243c"
CONSOLE = Path(__file__).with_name("released_console.py")
STUDIES = ["demo", "demo-simulated", "pilot"]


@dataclass
class Released:
    site: Installation
    backup: Path
    token: str
    staff_cookies: dict
    job_ids: dict
    reports: dict
    labels: dict
    # Rated, saved and filled in the survey.
    fan: Client
    fans_data: dict
    # In the middle of a task.
    player: Client
    task: dict


def check_out(folder):
    archive = subprocess.run([program("git"), "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"the repository's history, with commit {COMMIT}, is absent")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def make_released(code, folder, **environment):
    site = Installation(folder, PYTHONPATH=str(code), **environment)
    site.program = [sys.executable, str(code / "manage.py")]
    try:
        site.serve("demo")
        staff = in_console(site, "set_up_studies")
        fan = play_and_leave(site, staff["token"])
        player = Client(site.url, "pilot")
        task = leave_under_way(player, movie=2)
        fans_data = personal_data(fan)
    finally:
        site.kill()
    job_ids = in_console(site, "queue_jobs")
    site.run("backup", folder / "released.zip")
    return Released(
        site=site,
        backup=folder / "released.zip",
        token=staff["token"],
        staff_cookies=staff["cookies"],
        job_ids=job_ids,
        reports={slug: site.report(slug) for slug in STUDIES},
        labels={slug: site.labels(slug) for slug in STUDIES},
        fan=fan,
        fans_data=fans_data,
        player=player,
        task=task,
    )


def in_console(site, step):
    script = f"import json, runpy; print(json.dumps(runpy.run_path({str(CONSOLE)!r})[{step!r}]()))"
    return json.loads(site.run("shell", "-c", script).splitlines()[-1])


def play_and_leave(site, token):
    """Four people finish two tasks. One is then excluded, one withdraws, and one is returned."""
    fan, _, excluded, withdrawn = people = [Client(site.url, "pilot") for _ in range(4)]
    for seed, person in enumerate(people):
        for movie in (1, 3 + seed % 2):
            person.play(movie, Random(seed * 10 + movie))
    for movie, stars in {10: 5, 11: 2}.items():
        fan.call("PUT", f"studies/pilot/for-you/ratings/{movie}/", {"stars": stars})
    fan.call("PUT", "studies/pilot/for-you/watchlist/12/", {"saved": True})
    submit(fan, "survey/", {"statement-0": 4, "comment": "Good fun."})
    submit(withdrawn, "account/withdraw/", {})
    quality = with_token(site, token, "GET", "studies/pilot/quality/")
    [id] = [row["id"] for row in quality if row["username"] == excluded.username]
    with_token(site, token, "PUT", f"studies/pilot/participants/{id}/exclusion/", {"reason": "Bot"})
    return fan


def leave_under_way(player, movie):
    """Answer four cards and undo the last. Returns the task as it then resumes."""
    cards = player.call("POST", "studies/pilot/tasks/", {"movie": movie})["cards"]
    for card, answer in zip(cards, ["similar", "not_similar", "skip", "similar"], strict=False):
        player.call("PUT", f"cards/{card['id']}/", {"answer": answer, "revision": 1})
    player.call("PUT", f"cards/{cards[3]['id']}/", {"answer": None, "revision": 2})
    return player.call("POST", "studies/pilot/tasks/", {"movie": movie})


def submit(person, page, form):
    form = {**form, "csrfmiddlewaretoken": person.session.cookies["csrftoken"]}
    person.session.post(f"{person.url}/s/pilot/{page}", form).raise_for_status()


def personal_data(person):
    return person.session.get(f"{person.url}/s/pilot/account/data/").json()


def with_token(site, token, method, path, body=None):
    headers = {"Authorization": f"Bearer {token}"}
    reply = requests.request(method, f"{site.url}/api/{path}", json=body, headers=headers)
    assert reply.ok, reply.text
    return reply.json()
