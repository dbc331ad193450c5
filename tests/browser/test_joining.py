"""Joining and leaving when the network, the browser or the experimenter gets in the way."""

import pytest
from playwright.sync_api import expect

from labelling.models import Participant
from labelling.play.accounts import authenticate
from labelling.studies.plan import change_study
from tests.browser import game


@pytest.fixture
def link(live_server, study):
    return live_server.url + study.get_absolute_url()


def agree(page):
    page.get_by_role("button", name="I agree").click()


def test_a_lost_reply_still_ends_in_a_password_that_works(page, study, link):
    page.goto(link)
    page.route("**/participants/", lambda route: (route.fetch(), route.abort()), times=1)
    agree(page)
    expect(page.get_by_text("cannot reach the server")).to_be_visible()
    agree(page)
    expect(page.locator("#password")).not_to_be_empty()
    account = authenticate(study, page.inner_text("#username"), page.inner_text("#password"))
    assert account == Participant.objects.get()


def test_a_consent_text_that_changed_is_shown_before_it_counts(page, study, link):
    page.goto(link)
    change_study(study, study.builds, consent_text="New <b>terms</b>.")
    agree(page)
    expect(page.get_by_text("consent text has changed")).to_be_visible()
    expect(page.get_by_text("New <b>terms</b>.")).to_be_visible()
    agree(page)
    expect(page.locator("#password")).not_to_be_empty()
    assert Participant.objects.get().consent_text.startswith("New <b>terms</b>.")


def test_blocked_cookies_are_named(page, link):
    page.goto(link)
    expect(page.get_by_text("blocking cookies")).to_be_hidden()
    page.context.clear_cookies()

    def drop_the_renewed_cookie(route):
        text = route.fetch().text()
        page.context.clear_cookies()
        route.fulfill(body=text, content_type="text/html")

    page.route("**/sign-in/", drop_the_renewed_cookie)
    agree(page)
    expect(page.get_by_text("This site needs cookies")).to_be_visible()
    page.add_init_script("Object.defineProperty(document, 'cookie', { value: '' })")
    page.reload()
    expect(page.get_by_text("blocking cookies")).to_be_visible()


def test_a_withdrawal_clears_their_unsent_answers_in_every_browser(new_page, link):
    here, elsewhere = new_page(), new_page()
    username, password = game.join(here, link)
    elsewhere.goto(link + "sign-in/")
    elsewhere.get_by_label("Username").fill(username)
    elsewhere.get_by_label("Password").fill(password)
    elsewhere.get_by_role("button", name="Sign in").click()
    others = "outbox/pilot/999999/card/1"
    for page in (here, elsewhere):
        page.route("**/api/cards/**", lambda route: route.abort())
        page.get_by_role("link", name="Account").click()
        for key in (f"outbox/pilot/{Participant.objects.get().id}/card/1", others):
            page.evaluate("key => localStorage.setItem(key, JSON.stringify({ card: 1 }))", key)
    here.get_by_label("cannot be undone").check()
    here.get_by_role("button", name="Withdraw").click()
    expect(here.get_by_text("You have withdrawn")).to_be_visible()
    elsewhere.reload()
    for page in (here, elsewhere):
        page.wait_for_load_state()
        assert page.evaluate("Object.keys(localStorage)") == [others]
