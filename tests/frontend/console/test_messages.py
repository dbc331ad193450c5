"""What the console says when something fails."""

import ast
import re
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command, get_commands

from models_catalog.errors import InputError
from models_catalog.jobs.heartbeat import Cancelled
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Job
from models_catalog.similarity.collaborative import Pearson
from tests.tastes import install_planted

ROOT = Path(__file__).parents[3]
# These run only at the terminal.
TERMINAL = re.compile(r"management/|command\.py|taste/evaluation\.py")


def test_no_shared_error_names_a_command_or_an_option():
    commands = "|".join(name for name in get_commands() if "_" in name)
    shell = re.compile(rf"\b({commands}|similarity-lab|pip install)\b| --[a-z]|[Rr]un `|how_to_get")
    found = []
    for file in [*ROOT.glob("models_catalog/**/*.py"), *ROOT.glob("labelling/**/*.py")]:
        if TERMINAL.search(file.relative_to(ROOT).as_posix()):
            continue
        for call in ast.walk(ast.parse(file.read_text())):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("InputError", "Conflict"):
                shown = [*call.args, *(word for word in call.keywords if word.arg != "in_shell")]
                found += filter(shell.search, map(ast.unparse, shown))
    assert found == []


def test_each_place_gets_its_own_fix(client, study):
    reply = client.post("/api/studies/", {"slug": "new", "models": ["tfidf"]}, "application/json")
    assert reply.json()["detail"].endswith("under Models in the console.")
    with pytest.raises(CommandError, match=r"yet\. Run `build_models tfidf`\.$"):
        call_command("create_study", "new", models="tfidf")


@pytest.fixture
def break_pearson(transactional_db, monkeypatch):
    install_planted()

    def with_error(error):
        def lists(*_):
            raise error

        monkeypatch.setattr(Pearson, "lists", lists)

    return with_error


@pytest.mark.parametrize(
    ("error", "state"),
    [(InputError("No."), "failed"), (OSError(), "failed"), (Cancelled(), "cancelled")],
)
def test_a_build_that_stops_part_way_names_what_it_built(admin_client, break_pearson, error, state):
    error.add_note("A library's note, with a key")
    break_pearson(error)
    admin_client.post("/console/models/build/", {"models": ["cf-cosine", "cf-pearson"]})
    run_waiting_jobs()
    job = Job.objects.get()
    assert job.state == state and job.message.startswith("Built cf-cosine")
    assert "Built cf-pearson" not in job.message and "key" not in job.message


def test_and_so_does_the_command(break_pearson):
    break_pearson(InputError("No."))
    with pytest.raises(CommandError, match=r"^Built cf-cosine.*\nNo\.$"):
        call_command("build_models", "cf-cosine", "cf-pearson")
