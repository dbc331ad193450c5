from playwright.sync_api import expect

from labelling.models import Study
from models_catalog.jobs.running import run_waiting_jobs
from tests.browser.conftest import PHONE, assert_accessible, sign_in_staff


def test_a_forecast_sizes_the_study_that_is_being_typed(live_server, new_page, admin_user, study):
    page = new_page(**PHONE)
    sign_in_staff(page, live_server.url, "admin", "password")
    page.goto(f"{live_server.url}/console/new-study/")
    expect(page.get_by_label("Margin in points")).to_be_hidden()
    page.get_by_label("Test a challenger").check()
    page.get_by_label("Challenger", exact=True).select_option("beta")
    page.get_by_label("Title", exact=True).fill("Typed first")
    page.get_by_label("Tasks per participant").fill("4")
    page.get_by_label("Gap to detect").fill("25")
    page.get_by_label("Compare with the paper's").check()
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one model")
    page.get_by_role("checkbox", name="alpha").check()
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_waiting_jobs()
    expect(page.get_by_role("img", name="The paper's reaches")).to_be_visible()
    assert_accessible(page)
    use = page.get_by_role("button", name="Use this size")
    page.get_by_label("Depth").fill("5")
    expect(use).to_be_disabled()
    page.get_by_label("Depth").fill("")
    size = int(use.get_attribute("data-size"))
    use.click()
    page.get_by_label("Name in links").fill("duel")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_role("heading", name="Typed first")).to_be_visible()
    made = Study.objects.get(slug="duel")
    assert (made.challenger, made.target_participants, made.task_quota) == ("beta", size, 4)
