import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from labelling.analysis.simulation.play import Simulation
from labelling.analysis.simulation.world import true_precisions
from labelling.models import Label, Origin, Status, Study
from labelling.results.report import study_report
from labelling.studies.filling import fill_simulated_study
from labelling.studies.simulating import make_setting
from models_catalog.errors import InputError
from tests.factories import make_random_build

TRUTH = {"alpha": 0.7, "beta": 0.5, "gamma": 0.5}


def run(*arguments):
    out = StringIO()
    call_command("simulate", "--models", "alpha,beta,gamma", *arguments, stdout=out)
    return out.getvalue()


def test_simulated_answers_approach_the_precisions_asked_for(study):
    world = make_setting(study.builds, TRUTH).world
    assert true_precisions(world) == pytest.approx(list(TRUTH.values()))
    rng = np.random.default_rng(0)
    studies = [Simulation(world, rng) for _ in range(200)]
    for simulation in studies:
        simulation.grow(10)
    counts = sum(simulation.tasks.counts.sum(axis=0) for simulation in studies)
    assert counts[:, 0] / counts[:, :2].sum(axis=1) == pytest.approx(
        list(TRUTH.values()), abs=0.012
    )


def test_a_plan_finds_a_wide_gap_and_rarely_a_false_one(study):
    plan = json.loads(
        run("--precisions", "alpha=0.7,beta=0.5,gamma=0.5", "--repeats=100", "--json")
    )
    gap, _, no_gap = plan["pairs"]
    assert (gap["true_difference"], no_gap["true_difference"]) == (0.2, 0)
    assert gap["called_different"] > 0.9 > 0.1 > no_gap["called_different"]
    assert all(model["coverage"] > 0.88 for model in plan["models"])


def test_a_plan_repeats_with_its_seed_and_stores_nothing(study):
    assert run("--repeats=3") == run("--repeats=3") != run("--repeats=3", "--seed=1")
    assert (Study.objects.count(), Label.objects.count()) == (1, 0)


def test_a_tiny_plan_has_no_intervals(study):
    plan = json.loads(run("--participants=1", "--tasks=1", "--repeats=5", "--json"))
    assert {model["coverage"] for model in plan["models"]} == {None}


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--precisions=delta=0.5", "'delta' is not among"),
        ("--precisions=alpha=70", "between 0.01 and 0.99"),
        ("--precisions=0.5", "must look like"),
        ("--participants=0", "whole number from 1"),
    ],
)
def test_a_bad_option_is_explained(study, argument, cause):
    with pytest.raises(CommandError, match=cause):
        run(argument)


def test_equal_lists_cannot_have_different_precisions(study):
    with pytest.raises(InputError, match="share too many pairs"):
        make_setting([study.builds[0], make_random_build("twin", seed=0)])


def test_a_filled_study_is_closed_marked_and_dealt_like_a_real_one(study):
    filled = fill_simulated_study("made-up", study.builds, participants=6)
    report = study_report(filled)
    assert (filled.status, report["study"]["simulated"]) == (Status.CLOSED, True)
    assert set(filled.participants.values_list("origin", flat=True)) == {Origin.SIMULATED}
    assert (report["participants"], report["survey"]["respondents"]) == (6, 6)
    assert 60 < report["activity"]["seconds_per_task"]["mean"] < 400
    assert report["playing"]["count"] == 0
    for label in Label.objects.select_related("task")[::50]:
        assert bytes(label.ranks) == filled.pools.of(label.task.movie_id).ranks[label.candidate_id]


def test_simulated_answers_never_enter_an_existing_study(study):
    with pytest.raises(CommandError, match="already exists"):
        run("--fill", "pilot")
    assert (Study.objects.count(), Label.objects.count()) == (1, 0)


def test_a_cancelled_fill_leaves_nothing(study):
    def cancel(step, done=0, total=None):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fill_simulated_study("made-up", study.builds, progress=cancel)
    assert (Study.objects.count(), Label.objects.count()) == (1, 0)
