from playwright.sync_api import expect

from tests.browser.conftest import PHONE, assert_accessible, sign_in_staff
from tests.players import joined


def test_an_admin_builds_with_a_live_job_and_opens_a_study_on_a_fixed_movie(install, page):
    site = install()
    site.run("migrate")
    site.run("shell", "-c", "from tests.tastes import install_planted; install_planted()")
    site.serve()
    sign_in_staff(page, site.url, "admin", site.printed("Admin password"))
    page.get_by_role("link", name="Build or upload models").click()
    page.get_by_label("cf-pearson", exact=True).uncheck()
    page.get_by_label("tfidf").uncheck()
    page.get_by_role("button", name="Build").click()
    expect(page.get_by_role("rowheader", name="cf-cosine")).to_be_visible(timeout=120_000)
    page.get_by_role("link", name="Compare their lists").click()
    title = page.locator(".chosen movie-poster").get_attribute("data-title")
    page.goto(f"{site.url}/console/new-study/")
    page.get_by_label("Name in links").fill("first")
    page.get_by_label("Find a movie to add").fill(title)
    page.locator(".movie-search button").first.click()
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_text("1 of 1 movies are playable")).to_be_visible()
    page.get_by_role("button", name="Open the study").click()
    page.get_by_role("button", name="Close").click()  # Its question is dismissed.
    expect(page.get_by_text("People can join and play.")).to_be_visible()


def test_every_page_is_accessible_on_a_phone(
    live_server, new_page, admin_user, experimenter, study
):
    joined(study).play(1)
    page = new_page(**PHONE)
    sign_in_staff(page, live_server.url, "admin", "password")
    own = [f"studies/pilot/{tab}" for tab in ("", "settings/", "participants/", "payments/")]
    own += ["experimenters/"]
    for path in ["", "catalogue/", "models/", "models/compare/", "account/", *own, "../api/docs/"]:
        assert page.goto(f"{live_server.url}/console/{path}").ok
        assert_accessible(page)


def test_an_admin_adds_an_experimenter_who_can_sign_in(live_server, new_page, admin_user):
    page = new_page()
    sign_in_staff(page, live_server.url, "admin", "password")
    page.get_by_role("link", name="Experimenters").click()
    page.get_by_label("Username").fill("newcomer")
    for field in ("[name=password1]", "[name=password2]"):
        page.fill(field, "a long passphrase")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Added newcomer")).to_be_visible()
    page = new_page()
    sign_in_staff(page, live_server.url, "newcomer", "a long passphrase")
    expect(page.get_by_text("An admin does this").first).to_be_visible()


def test_a_double_click_makes_one_token_and_one_batch_and_shows_both(
    live_server, page, admin_user, study
):
    sign_in_staff(page, live_server.url, "admin", "password")
    page.get_by_role("link", name="Account").click()
    page.get_by_label("Token name").fill("Notebook")
    twice = "button => { button.click(); setTimeout(() => button.click(), 5); }"
    page.get_by_role("button", name="Make a token").evaluate(twice)
    expect(page.get_by_label("Your new token")).to_be_visible()
    page.reload()
    expect(page.get_by_text("already made")).to_be_visible()
    page.goto(f"{live_server.url}/console/studies/pilot/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Create and download").evaluate(twice)
    assert len(download.value.path().read_text().splitlines()) == 31
    assert (admin_user.tokens.count(), study.participants.count()) == (1, 30)
