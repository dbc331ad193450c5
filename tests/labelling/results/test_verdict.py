import pytest

from labelling.results.report import study_report
from labelling.studies.creating import create_study
from labelling.studies.life_cycle import set_status
from tests.crowds import crowd
from tests.factories import make_movies, make_random_build, make_study


def test_it_names_every_win_and_the_doubt_once(db):
    make_movies(600)
    study = make_study(models="abcd")
    crowd(study, (0.81, 0.8, 0.4, 0.05), range(20), range(1, 21))
    verdict = study_report(study)["verdict"]
    leaders = verdict["headline"].removesuffix(" are too close to call")
    assert leaders in ("a and b", "b and a")
    gap, wins = verdict["details"]
    assert "points behind and" in gap and wins == f"{leaders} beat c and d; c beats d."


def test_only_a_study_with_places_left_speaks_of_more_participants(db):
    study = make_study(models="ab", target_participants=9, task_quota=8)
    crowd(study, (0.5, 0.5))
    assert study_report(study)["comparisons"][0]["more_participants"] == 1
    set_status(study, "closed")
    report = study_report(study)
    assert report["comparisons"][0]["more_participants"] is None
    assert "participant" not in str(report["verdict"])


def test_identical_models_are_called_that(study):
    twins = create_study("twins", [study.builds[0], make_random_build("twin", seed=0)])
    crowd(twins, (0.5, 0.5))
    assert "the very same pairs" in study_report(twins)["verdict"]["details"][0]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [({"fixed_movies": [1, 2, 3]}, "3 playable movies"), ({"target_participants": 4}, "4 planned")],
)
def test_a_plan_that_can_never_give_a_verdict_says_so_at_once(db, admin_client, plan, cause):
    study = make_study(**plan)
    for page in ("", "scoreboard/"):
        assert f"With {cause}" in admin_client.get(f"/console/studies/pilot/{page}").text
    crowd(study, (0.9, 0.1, 0.1), range(3), [1, 2, 3])
    assert "can never give a verdict" in study_report(study)["verdict"]["details"][0]
