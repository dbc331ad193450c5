import json

import pytest

from labelling.models import Study
from models_catalog.jobs.running import run_waiting_jobs
from tests import factories
from tests.browser.conftest import PHONE, assert_accessible, sign_in_staff
from tests.labelling.evaluation.world import (
    answer_all,
    install_world,
    judged_pairs,
    run,
    without_encoder,
    write_pairs,
)


@pytest.fixture
def pilot(transactional_db, tmp_path, experimenter):
    install_world(tmp_path / "release")
    run("build_models", "tfidf")
    without_encoder(tmp_path)
    study = factories.make_study(models=["alpha"], owner=experimenter, task_quota=7)
    answer_all(study, judged_pairs())
    return study


def finish_job(page):
    page.get_by_role("button", name="Cancel").wait_for()
    with page.expect_navigation():
        run_waiting_jobs()


def test_a_study_is_evaluated_learned_from_and_followed_up(pilot, live_server, page):
    sign_in_staff(page, live_server.url, "experimenter", "secret")
    page.goto(f"{live_server.url}/console/studies/pilot/")
    page.get_by_role("link", name="Evaluation").click()
    for button in ("Train a model", "Evaluate the models"):
        page.get_by_role("button", name=button).click()
        finish_job(page)
    aucs = page.get_by_role("region", name="AUC by model").locator("tbody tr").all_inner_texts()
    assert max(aucs, key=lambda row: float(row.split()[1])).startswith("learned-on-pilot")
    names = page.get_by_role("region", name="Bounds by model").locator("tbody th").all_inner_texts()
    assert names == ["alpha", "embedding", "learned-on-pilot", "tfidf"]
    assert_accessible(page)

    page.get_by_role("link", name="Put it in a follow-up study").click()
    page.get_by_label("Name in links").fill("second")
    page.get_by_label("Name in links").press("Enter")
    page.wait_for_url("**/studies/second/")
    second = Study.objects.named("second")
    assert {build.name for build in second.builds} == {"alpha", "learned-on-pilot"}
    assert second.task_quota == 7


def test_an_undecided_model_is_one_click_from_the_study_that_decides(pilot, live_server, page):
    sign_in_staff(page, live_server.url, "experimenter", "secret")
    page.goto(f"{live_server.url}/console/studies/pilot/evaluation/")
    page.get_by_role("button", name="Evaluate the models").click()
    finish_job(page)
    page.get_by_role("link", name="set up a follow-up study").click()
    page.get_by_label("Name in links").fill("second")
    page.get_by_label("Name in links").press("Enter")
    page.wait_for_url("**/studies/second/")
    names = {build.name for build in Study.objects.named("second").builds}
    # The stand-in for `embedding` has one list, which would leave nothing to play.
    assert names == {"alpha", "tfidf"}


def test_a_file_is_evaluated_on_a_phone(pilot, live_server, new_page, tmp_path):
    page = new_page(**PHONE)
    sign_in_staff(page, live_server.url, "experimenter", "secret")
    page.goto(f"{live_server.url}/console/evaluation/")
    file = write_pairs(tmp_path / "pairs.csv", {**judged_pairs(), (1, 999): True})
    page.get_by_label("Judged pairs").set_input_files(file)
    page.get_by_role("button", name="Evaluate the models").click()
    finish_job(page)
    page.get_by_text("Movies that were not matched").click()
    assert page.get_by_text("id 999: unknown").is_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    assert json.loads(download.value.path().read_text())["pairs"] == len(judged_pairs())
