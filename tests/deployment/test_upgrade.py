"""The first release's data folder and backup, opened by this code through commands and HTTP."""

import csv
import re
from collections import Counter
from copy import deepcopy

import pytest
import requests

from tests.deployment.released import STUDIES, check_out, make_released, personal_data, with_token
from tests.installation import wait_until


@pytest.fixture(scope="module")
def released_code(tmp_path_factory):
    return check_out(tmp_path_factory.mktemp("released-code"))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def new_database(request):
    """Makes the environment that selects an empty database."""
    if request.param == "sqlite":
        return dict
    postgres = request.getfixturevalue("postgres")
    return lambda: {"DATABASE_URL": postgres.new_database()}


@pytest.fixture(scope="module")
def released(released_code, new_database, tmp_path_factory):
    return make_released(released_code, tmp_path_factory.mktemp("released"), **new_database())


def figures(report):
    per_model = ["tp", "fp", "skipped", "precision", "precision_ci"]
    return {
        **{key: report[key] for key in ("labels", "participants", "agreement")},
        "models": {m["name"]: {key: m[key] for key in per_model} for m in report["models"]},
    }


def assert_holds(new, old, where):
    """`new` has all that `old` has, but for rounding. It may have more keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for position, value in enumerate(old):
            assert_holds(new[position], value, f"{where}[{position}]")
    else:
        assert new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old), where


def with_private_text(site, released, slug):
    """The labels, with the names and reasons that only the private download now has."""
    rows = site.labels(slug)
    if slug != "pilot":
        return rows
    url = f"{site.url}/api/studies/{slug}/private.csv"
    lines = requests.get(url, cookies=released.staff_cookies).content.decode("utf-8-sig")
    private = csv.DictReader(lines.splitlines(keepends=True))
    texts = {(row["participant"], row["kind"]): row["text"] for row in private}
    kinds = {"participant": "imported_name", "exclusion_reason": "exclusion_reason"}
    return [
        row
        | {name: texts.get((row["participant"], kind), row[name]) for name, kind in kinds.items()}
        for row in rows
    ]


def assert_same_results(site, released):
    for slug in STUDIES:
        assert_holds(figures(site.report(slug)), figures(released.reports[slug]), slug)
        columns = {column for row in released.labels[slug] for column in row}
        new, old = (
            Counter(tuple(row[column] for column in columns) for row in rows)
            for rows in (with_private_text(site, released, slug), released.labels[slug])
        )
        assert new == old, slug


def assert_people_carry_on(site, released):
    fan, player = deepcopy((released.fan, released.player))
    fan.url = player.url = site.url
    assert_holds(personal_data(fan), released.fans_data, "personal data")

    task = player.call("POST", "studies/pilot/tasks/", {"movie": 2})
    assert_holds(task, released.task, "task")
    for card in task["cards"] + task["upcoming"]:
        answer = {"answer": "similar", "revision": card["revision"] + 1}
        player.call("PUT", f"cards/{card['id']}/", answer)
    assert player.call("POST", f"tasks/{task['id']}/finish/")["finished"]
    given = {
        str(card["movie"]["id"]): card["answer"] or "similar"
        for card in task["answered"] + task["cards"] + task["upcoming"]
        if not card["instruction"]
    }
    rows = [row for row in site.labels("pilot") if row["participant"] == player.username]
    assert {row["candidate_id"]: row["answer"] for row in rows} == given


def assert_staff_keep_what_is_theirs(site, released):
    studies = with_token(site, released.token, "GET", "studies/")
    assert [study["slug"] for study in studies] == ["later", "pilot"]
    assert [study["platform"] for study in studies] == ["prolific", ""]
    row = re.search(r">erins</th>.*?</tr>", console(site, released, "models/"), re.DOTALL)
    assert "Uploaded by erin" in row[0]


def console(site, released, page):
    return requests.get(f"{site.url}/console/{page}", cookies=released.staff_cookies).text


def job_endings(site, released):
    def ending(id):
        card = console(site, released, f"jobs/{id}/")
        state = re.search(r'data-state="(\w+)"', card)[1]
        return state not in ("waiting", "running") and state

    return {kind: wait_until(lambda id=id: ending(id)) for kind, id in released.job_ids.items()}


def test_the_released_data_holds_every_kind_of_thing(released):
    report, data = released.reports["pilot"], released.fans_data
    assert (report["excluded"]["participants"], report["withdrawn"]) == (1, 1)
    assert report["imported"]["labels"] == 20
    assert released.reports["demo-simulated"]["study"]["status"] == "closed"
    assert [len(data[key]) for key in ("survey", "ratings", "watchlist")] == [2, 2, 1]
    task = released.task
    assert [card["answer"] for card in task["answered"]] == ["similar", "not_similar", "skip"]
    assert (task["cards"][0]["answer"], task["cards"][0]["revision"]) == (None, 2)
    assert any(
        card["instruction"] for key in ("answered", "cards", "upcoming") for card in task[key]
    )


def test_a_released_data_folder_opens_whole(released, install):
    kept = {"SIMLAB_DATA_DIR", "DATABASE_URL"} & released.site.environment.keys()
    site = install(**{name: released.site.environment[name] for name in kept})
    site.serve()
    assert job_endings(site, released) == {"labels": "done", "model": "done", "evaluation": "done"}
    assert len(site.labels("later")) == 20
    assert_same_results(site, released)
    assert_staff_keep_what_is_theirs(site, released)
    assert_people_carry_on(site, released)


def test_a_released_backup_opens_whole(released, install, new_database):
    site = install(**new_database())
    # Makes the restore take the schema back to the release's first.
    site.run("migrate")
    site.run("restore", released.backup)
    site.serve()
    # A backup leaves out the files that jobs wait for.
    endings = {"labels": "failed", "model": "failed", "evaluation": "done"}
    assert job_endings(site, released) == endings
    assert_same_results(site, released)
    assert_staff_keep_what_is_theirs(site, released)
    assert_people_carry_on(site, released)
