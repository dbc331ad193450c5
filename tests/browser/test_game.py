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


@pytest.fixture
def second_browser(page, account, new_page):
    """The same task, with storage of its own."""
    other = new_page()
    other.context.add_cookies(page.context.cookies())
    other.clock.install()
    other.goto(page.url)
    game.shown(other)
    return other


def test_a_second_browser_catches_up_with_answers_undos_and_the_finish(page, second_browser):
    for key, count in [("s", 1), ("n", 2), ("u", 1)]:
        page.keyboard.press(key)
        game.wait_until_sent(page)
        second_browser.clock.fast_forward(5000)
        expect(second_browser.locator("#count")).to_have_text(f"{count} of 20")
    assert game.shown(second_browser) == game.shown(page)
    second_browser.keyboard.press("u")
    game.wait_until_sent(second_browser)
    assert stored() == {}
    page.get_by_role("button", name="Stop here").click()
    page.get_by_role("button", name="Stop and lock").click()
    expect(page.get_by_text("0 answers saved")).to_be_visible()
    second_browser.clock.fast_forward(5000)
    expect(second_browser.get_by_text("0 answers saved")).to_be_visible()


@pytest.mark.parametrize("keys", ["n2k", "nu2k"], ids=["answered", "answered and undone"])
def test_a_browser_that_is_behind_keeps_the_others_answer(page, second_browser, keys):
    first, second, *_ = game.shown(page)
    second_browser.context.set_offline(True)
    page.keyboard.press("s")
    game.wait_until_sent(page)
    for key in keys:
        second_browser.keyboard.press(key)
    second_browser.context.set_offline(False)
    game.wait_until_sent(second_browser)
    assert stored() == {first: "similar", second: "skip"}
    expect(second_browser.get_by_role("alert")).to_contain_text("answered in another browser")
    expect(second_browser.locator("#count")).to_have_text("2 of 20")


def test_a_late_report_of_progress_does_not_bring_back_an_answered_card(page, second_browser):
    held = []
    second_browser.route("**/api/tasks/*/", lambda route: held.append((route, route.fetch())))
    page.keyboard.press("s")
    game.wait_until_sent(page)
    second_browser.clock.fast_forward(5000)
    while not held:
        second_browser.wait_for_timeout(20)
    game.click_answer(second_browser, "skip", slot=3)
    game.wait_until_sent(second_browser)
    route, response = held[0]
    route.fulfill(response=response)
    expect(second_browser.locator("#count")).to_have_text("2 of 20", timeout=2000)


def test_a_finish_delivered_on_return_is_counted_on_the_page(page, link, study, account):
    change(study, task_quota=2)
    page.context.set_offline(True)
    for key in [*"s" * 20, "Enter"]:
        page.keyboard.press(key)
    later = page.context.new_page()
    page.close()
    later.context.set_offline(False)
    later.goto(link)
    expect(later.get_by_text("1 of 2 movies done")).to_be_visible(timeout=20_000)
    expect(later.locator(".resume")).to_have_count(0)


def test_a_double_click_or_held_key_on_the_last_card_does_not_finish(page, account):
    for key in "s" * 19:
        page.keyboard.press(key)
    page.get_by_role("button", name="Skip").focus()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    # Wherever the first click fell, this is how the second one arrives.
    finish = page.get_by_role("button", name="Finish")
    finish.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Undo").click(timeout=2000)
    game.wait_until_sent(page)
    assert (len(stored()), Task.objects.get().locked_at) == (19, None)


def test_the_stop_dialog_says_whether_the_task_will_count(page, study, account):
    change(study, task_quota=2)
    page.reload()
    game.shown(page)
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Stop here").click()
    assert "will not count towards your 2" in dialog.inner_text()
    assert_accessible(page)
    for key in ["s", "Tab", "Tab", "Tab"]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Keep playing")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#count")).to_have_text("0 of 20")
    for key in "s" * 20:
        page.keyboard.press(key)
    page.get_by_role("button", name="Stop here").click()
    assert "counts as finished" in dialog.inner_text()
    assert "not count" not in dialog.inner_text()
    page.get_by_role("button", name="Stop and lock").click()
    expect(page.get_by_text("1 of 2 movies done")).to_be_visible()


def test_the_coach_asks_only_for_what_can_be_done(page, link):
    game.join(page, link)
    page.goto(link + "practice/")
    game.shown(page)
    for keys, advice in [("sss", "Undo"), ("u", "Not similar"), ("n", "You are ready")]:
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#coach")).to_contain_text(advice)


def test_joining_and_answering_survive_a_second_csrf_cookie_and_a_new_one(page, link):
    foreign = {"name": "csrftoken", "value": "x" * 32, "domain": "localhost", "path": "/s/"}
    page.goto(link)
    page.context.add_cookies([foreign])
    game.join(page, link)
    page.goto(link + "play/1/")
    game.shown(page)
    page.context.clear_cookies(name="csrftoken")
    game.click_answer(page, "similar")
    game.wait_until_sent(page)
    assert list(stored().values()) == ["similar"]
