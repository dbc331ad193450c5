import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from labelling.models import Label, Task
from labelling.play.answers import answered_cards
from models_catalog.models import Movie
from tests.browser import game
from tests.browser.conftest import PHONE, assert_accessible
from tests.players import change, joined


@pytest.fixture
def link(live_server, study):
    return live_server.url + study.get_absolute_url()


@pytest.fixture
def account(page, link):
    """Signed in, with the first movie's board on show."""
    account = game.join(page, link)
    page.locator("[data-shelf=popular] a").first.click()
    expect(page.locator(".card")).to_have_count(8)
    return account


def stored():
    return dict(answered_cards().exclude(answer="").values_list("id", "answer"))


def test_an_answer_replaces_its_card_in_place_and_reload_back_and_undo_keep_the_places(
    page, account
):
    before = game.shown(page)
    game.click_answer(page, "similar", slot=2)
    game.click_answer(page, "skip", slot=5)
    after = game.shown(page)
    assert [slot for slot in range(8) if before[slot] != after[slot]] == [2, 5]
    page.reload()
    assert game.shown(page) == after
    page.get_by_role("link", name="Movies").click()
    page.go_back()
    assert game.shown(page) == after
    page.get_by_role("button", name="Undo").click()
    assert game.shown(page)[5] == before[5]
    expect(page.locator("#count")).to_have_text("1 of 20")
    game.wait_until_sent(page)
    assert stored() == {before[2]: "similar"}
    assert Task.objects.get().via == "popular"


def test_a_whole_task_can_be_played_by_keyboard(page, account):
    first = game.shown(page)
    for key in ["ArrowRight", "s", "ArrowDown", "n", "8", "s", "u", *"k" * 18, "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("+250 points")).to_be_visible()
    answers = stored()
    assert (answers.pop(first[1]), answers.pop(first[5])) == ("similar", "not_similar")
    assert list(answers.values()) == ["skip"] * 18


def test_a_double_click_answers_one_card(page, account):
    first = game.shown(page)[0]
    page.get_by_role("button", name="Similar", exact=True).first.dblclick(delay=150)
    game.wait_until_sent(page)
    assert stored() == {first: "similar"}


def test_a_second_tab_follows_the_first(page, account):
    other = page.context.new_page()
    other.goto(page.url)
    first = game.shown(other)
    game.click_answer(page, "similar")
    expect(other.locator("#count")).to_have_text("1 of 20")
    game.click_answer(other, "skip", slot=1)
    other.get_by_role("button", name="Stop here").click()
    other.get_by_role("button", name="Stop and lock").click()
    expect(page.get_by_text("2 answers saved")).to_be_visible()
    assert stored() == {first[0]: "similar", first[1]: "skip"}


def test_answers_given_offline_show_as_unsent_and_outlive_the_tab(page, link, account):
    page.context.set_offline(True)
    answers = game.play_out(page, lambda turn: "similar")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("20 unsent answers")).to_be_visible()
    assert stored() == {}
    later = page.context.new_page()
    page.close()
    later.context.set_offline(False)
    later.goto(link)
    game.wait_until_sent(later)
    assert dict(Label.objects.values_list("candidate_id", "answer")) == answers
    assert Task.objects.get().finished


def test_answers_wait_out_an_expired_session_and_go_only_to_their_owner(page, link, account):
    first = game.shown(page)[0]
    Session.objects.all().delete()
    game.click_answer(page, "not_similar")
    expect(page.get_by_text("1 unsent answer is")).to_be_visible()
    stranger = page.context.new_page()
    game.join(stranger, link)
    with page.expect_response(lambda response: response.status == 404):
        pass
    stranger.close()
    page.get_by_role("link", name="Sign in to send").click()
    page.get_by_label("Username").fill(account[0])
    page.get_by_label("Password").fill(account[1])
    assert stored() == {}
    page.get_by_role("button", name="Sign in").click()
    game.wait_until_sent(page)
    assert stored() == {first: "not_similar"}


def test_markup_in_a_title_or_plot_stays_text(page, link):
    markup = '<img id="injected" src="x">'
    Movie.objects.update(title=markup, plot=markup)
    game.join(page, link)
    page.locator("[data-shelf=random] a").first.click()
    expect(page.locator(".card .plot").first).to_have_text(markup)
    expect(page.locator("#injected")).to_have_count(0)
    for key in "s" * 20:
        page.keyboard.press(key)
    game.finish(page)
    expect(page.locator("h1")).to_have_text(markup)
    expect(page.locator("#injected")).to_have_count(0)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_every_page_is_accessible_from_consent_to_completion(new_page, study, link, screen):
    page = new_page(**screen)
    joined(study).play(1)
    page.goto(link)
    assert_accessible(page)
    page.get_by_role("button", name="I agree").click()
    expect(page.locator("#password")).not_to_be_empty()
    assert_accessible(page)
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#coach")).to_contain_text("Choose “Similar”")
    assert_accessible(page)
    for answer in game.BUTTONS:
        game.click_answer(page, answer)
    expect(page.locator("#coach")).to_contain_text("Undo")
    page.get_by_role("button", name="Pick a movie").click()
    expect(page.locator(".shelf li")).to_have_count(24)
    assert_accessible(page)
    page.locator("[data-shelf=popular] a").first.click()
    game.shown(page)
    assert_accessible(page)
    for key in "snk" * 7:
        page.keyboard.press(key)
    game.finish(page)
    assert_accessible(page)
    for path in ("leaderboard/", "account/", "sign-in/", "survey/"):
        page.goto(link + path)
        assert_accessible(page)
    page.get_by_role("button", name="Complete the study").click()
    expect(page.locator("h1")).to_contain_text("Thank you")
    assert_accessible(page)


def test_answers_that_come_too_late_are_reported_on_whatever_page_is_open(
    page, link, study, account
):
    page.context.set_offline(True)
    game.click_answer(page, "similar")
    later = page.context.new_page()
    page.close()
    change(study, status="closed")
    later.context.set_offline(False)
    later.goto(link)
    expect(later.get_by_role("alert")).to_contain_text(
        "1 answer was not saved. This study has ended"
    )


def test_an_item_for_someone_elses_card_does_not_hold_up_the_rest(page, study, account):
    foreign = joined(study).start(2).json()["cards"][0]["id"]
    key = f"outbox/pilot/{page.locator('body').get_attribute('data-player')}/card/{foreign}"
    item = {"card": foreign, "answer": "skip", "revision": 1}
    page.evaluate("([key, item]) => localStorage.setItem(key, JSON.stringify(item))", [key, item])
    for key in "s" * 20:
        page.keyboard.press(key)
    game.finish(page)
    assert list(stored().values()) == ["similar"] * 20
