import json
from dataclasses import astuple
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from labelling.access.tokens import create_token
from labelling.analysis.simulation.forecasting import solve_size
from labelling.analysis.simulation.pilot import estimate_spreads
from labelling.analysis.simulation.play import Simulation
from labelling.analysis.simulation.world import Spreads
from labelling.analysis.stats.counts import SKIP
from labelling.results.report import study_report
from labelling.studies.filling import fill_simulated_study
from labelling.studies.simulating import make_setting
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Job
from similarity_lab import analyse
from tests.factories import make_answers, make_movies, make_random_build, make_study

# Both have the default's total variance, which is all that answers leave open.
ALIKE = Spreads(strictness=0.2, difficulty=0.6, taste=0.05, fit=0.3, pair=0.8, whim=0.6)
DIVIDED = Spreads(strictness=0.7, difficulty=0.2, taste=0.6, fit=0.15, pair=0.4, whim=0.64)


def simulate(*arguments):
    out = StringIO()
    call_command("simulate", "--repeats", "10", *arguments, stdout=out)
    return out.getvalue()


def measured(builds, spreads):
    world = make_setting(builds, None, 8, spreads).world
    pilot = Simulation(world, np.random.default_rng(0))
    pilot.grow(300)
    cards = pilot.cards.take(pilot.cards.answer < SKIP)
    pairs = (column[cards.pair] for column in (world.movie, world.candidate, world.ranks))
    return estimate_spreads(pilot.tasks.participant[cards.task], *pairs, cards.answer)


def test_a_pilot_tells_two_populations_apart_and_the_size_follows(db):
    make_movies(300)
    builds = [make_random_build(name, seed) for seed, name in enumerate("ab")]

    def size(spreads):
        world = make_setting(builds, {"a": 0.56, "b": 0.44}, 8, spreads).world
        return solve_size(world, power=0.8, repeats=60, seed=0)["participants"]

    sizes = []
    for truth in (ALIKE, DIVIDED):
        found = measured(builds, truth)
        assert np.square(astuple(found)) == pytest.approx(np.square(astuple(truth)), abs=0.08)
        sizes.append(size(found))
        assert sizes[-1] == pytest.approx(size(truth), rel=0.3)
    assert sizes[1] > 2.5 * sizes[0]


def test_the_command_plans_from_a_pilots_variances_pace_and_models(study):
    fill_simulated_study("trial", study.builds[:2], participants=12, tasks=8)
    plan = json.loads(simulate("--like", "trial", "--gap", "20", "--json"))
    assert [(m["name"], m["true_precision"]) for m in plan["models"]] == [
        ("alpha", 0.6),
        ("beta", 0.4),
    ]
    assert plan["pilot"]["rough"] and Spreads(**plan["spreads"]) != Spreads()
    assert 6.5 < plan["budget"]["seconds_per_answer"] < 10
    assert "simulated study trial" in " ".join(simulate("--like", "trial").split())
    with pytest.raises(CommandError, match="too small to plan from: it has 0 participants"):
        simulate("--like", "pilot")


def test_the_budget_is_that_of_whole_tasks(study):
    options = "--models alpha,beta --participants 60 --tasks 3 --choice assigned --hourly-rate 12"
    budget = json.loads(simulate(*options.split(), "--json"))["budget"]
    minutes = (120 + 3 * (20 + 20 * 6.5)) / 60
    assert budget["minutes_each"] == pytest.approx(minutes, rel=0.03)
    assert budget["full_cost"] == pytest.approx(minutes * 12, rel=0.03)


@pytest.mark.django_db(transaction=True)  # The job's heartbeat has a connection of its own.
def test_a_token_starts_follows_and_cancels_a_forecast(study, experimenter):
    client = Client(headers={"Authorization": f"Token {create_token(experimenter, 't')}"})

    def start(**body):
        body = {"models": ["beta"], "challenger": "alpha", "gap": 25, "task_quota": 4} | body
        return client.post("/api/forecasts/", body, "application/json")

    faults = [{"gap": 0}, {"gap": 51}, {"goal": "best"}, {"like": "pilot"}, {"task_quota": 61}]
    faults += [{name: "nan"} for name in ("gap", "power", "hourly_rate", "margin")]
    assert [start(**fault).status_code for fault in faults] == [400] * len(faults)
    assert not Job.objects.exists()
    url, dropped = (f"/api/forecasts/{start(gap=gap).json()['id']}/" for gap in (25, 30))
    assert client.get(url).json()["state"] == "waiting"
    client.delete(dropped)
    run_waiting_jobs()
    assert client.get(dropped).json()["state"] == "cancelled"
    reply = client.get(url).json()
    assert (reply["state"], reply["detail"]) == ("done", "")
    result = reply["result"]
    assert result["simulated"] and result["power"] >= 0.8
    assert result["pairs"][0]["true_difference"] == 0.25
    other = Job.objects.create(owner=experimenter, state="done", message="Built.")
    assert client.get(f"/api/forecasts/{other.id}/").status_code == 404


def test_the_plan_is_a_page_before_anyone_joins_and_then_says_when_it_was_fixed(db, tmp_path):
    study = make_study(challenger="beta", margin=2, depth=5, target_participants=80, task_quota=4)

    def page():
        call_command("export", "pilot", tmp_path / "out", "--only", "plan", stdout=StringIO())
        return (tmp_path / "out/plan.html").read_text()

    before = page()
    for fact in (
        "Nobody has joined yet",
        "beta is more precise than alpha and gamma, or at least no worse by a margin of 2 points",
        "first 5 candidates",
        "80 participants, with a quota of 4 tasks",
        "Fleming",
        "60 best-known playable movies",
    ):
        assert fact in before
    make_answers(study, "ann", 1, {2: "similar"})
    assert "This plan was fixed on" in page()


def test_the_methods_follow_the_design_and_the_outcome(study, tmp_path):
    paper = study_report(study)["methods"]
    assert "normal-mixture" in paper and "same chance" in paper and "not concluded" in paper
    assert "inverse" not in paper and "control variate" not in paper
    truth = {"alpha": 0.8, "beta": 0.3, "gamma": 0.3}
    filled = fill_simulated_study(
        "best", study.builds, participants=60, tasks=4, precisions=truth, goal="best"
    )
    report = study_report(filled)
    for fact in (
        "Simulated study",
        "inverse of their chance",
        "bands of popularity",
        f"with {report['labels']:,} answers from {report['participants']} participants",
        "Verdict: alpha beats every other model.",
    ):
        assert fact in report["methods"]
    call_command("export", "best", tmp_path / "out", "--only", "card", stdout=StringIO())
    assert analyse(tmp_path / "out")["methods"] == report["methods"]
