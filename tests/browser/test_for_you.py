import pytest
from playwright.sync_api import expect

from labelling.for_you import marks
from labelling.for_you.marks import rate_movie, save_movie
from labelling.models import MovieRating, Participant
from models_catalog.taste.store import prepare_taste
from tests.browser import game
from tests.browser.conftest import DESKTOP, PHONE, assert_accessible
from tests.factories import make_study
from tests.tastes import install_planted

expect.set_options(timeout=20_000)


@pytest.fixture
def link(live_server):
    install_planted()
    prepare_taste()
    return live_server.url + make_study().get_absolute_url()


def stop_task(page):
    page.get_by_role("button", name="Stop here").click()
    page.get_by_role("button", name="Stop and lock").click()


def play_and_open(page, link):
    game.join(page, link)
    page.goto(f"{link}play/11/")
    game.click_answer(page, "similar")
    stop_task(page)
    page.get_by_role("link", name="Movies for you").click()
    expect(page.locator("[data-shelf=known] .film")).to_have_count(12)


def stored_stars():
    return dict(MovieRating.objects.values_list("movie_id", "stars"))


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_a_task_to_a_downloaded_watchlist(new_page, link, device):
    page = new_page(**device)
    play_and_open(page, link)
    assert_accessible(page)
    stars = {31: 5, 33: 4, 32: 1, 34: 2, 36: 1}
    for id, given in stars.items():
        expect(page.get_by_role("link", name="See your picks")).to_be_hidden()
        page.get_by_label("Search movies").fill(f"movie {id}")
        expect(page.locator("#results h2")).to_contain_text(f"movie {id}")
        page.locator(f"#results [data-film='{id}']").get_by_label(f"{given} star").click()
    page.get_by_role("link", name="See your picks").click()
    expect(page.locator(".picks .reason")).to_have_count(24)
    assert stored_stars() == stars
    assert_accessible(page)

    page.get_by_label("Genre").select_option("Drama")
    page.get_by_label("Director").fill("directorb")
    expect(page.locator(".picks h3")).to_have_count(2)
    page.get_by_label("Watchlist: Movie 21").click()
    page.get_by_role("link", name="Watchlist 1").click()
    expect(page.locator(".film h3")).to_have_text(["Movie 21"])
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Movie 21" in download.value.path().read_text(encoding="utf-8")


def test_rating_by_keyboard_keeps_the_last_key_and_an_unsent_one_waits(page, link):
    play_and_open(page, link)
    card = page.locator("[data-shelf=played] [data-film='11']")
    card.get_by_label("1 star").focus()
    for key in ["2", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    card.get_by_label("Watchlist").press("Enter")
    expect(page.locator("[data-count=saved]")).to_have_text("1")
    assert stored_stars() == {11: 4}

    page.context.set_offline(True)
    card.get_by_label("1 star").click()
    expect(page.get_by_text("1 unsent change is safe")).to_be_visible()
    page.context.set_offline(False)
    game.wait_until_sent(page)
    assert stored_stars() == {11: 1}

    card.get_by_label("Remove your rating").press("Enter")
    expect(page.locator("[data-count=rated]")).to_have_text("0")
    assert stored_stars() == {}


def test_an_open_page_gives_way_to_a_task_in_another_tab(page, link):
    play_and_open(page, link)
    other = page.context.new_page()
    other.goto(f"{link}play/20/")
    game.click_answer(other, "similar")
    expect(page.get_by_role("heading", name="Finish your movie first")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Movie 20").click()
    stop_task(page)
    page.get_by_role("link", name="Movies for you").click()
    expect(page.get_by_label("Search movies")).to_be_visible()


def test_showing_more_of_the_watchlist_skips_nothing_after_a_removal(page, link):
    play_and_open(page, link)
    for id in range(1, 15):
        save_movie(Participant.objects.get(), id, saved=True)
    page.goto(f"{link}for-you/watchlist/")
    page.get_by_label("Watchlist: Movie 13").click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".film h3")).to_have_text([f"Movie {id}" for id in range(14, 0, -1)])


def test_showing_more_of_the_ratings_skips_and_repeats_nothing_after_changes(page, link):
    play_and_open(page, link)
    for id in range(1, 28):
        rate_movie(Participant.objects.get(), id, 3)
    page.reload()
    shelf = page.locator("[data-shelf=rated]")
    shelf.get_by_label("Remove your rating of Movie 27").click()
    shelf.get_by_role("button", name="Show more").click()
    expect(shelf.locator("h3")).to_have_count(24)
    rate_movie(Participant.objects.get(), 1, 5)
    shelf.get_by_role("button", name="Show more").click()
    expect(shelf.locator("h3")).to_have_text([f"Movie {id}" for id in range(27, 0, -1)])
    expect(shelf.get_by_role("button", name="Show more")).to_be_hidden()


def test_marks_made_on_a_stalled_connection_outlive_the_page(page, link):
    play_and_open(page, link)
    page.route("**/for-you/*/*/", lambda route: None)
    cards = page.locator("[data-shelf=known] .film").all()[:3]
    ids = [int(card.get_attribute("data-film")) for card in cards]
    for card in cards:
        card.get_by_label("4 stars").click()
    cards[0].get_by_label("Watchlist").click()
    assert stored_stars() == {}
    earlier, page = page, page.context.new_page()
    earlier.close()
    page.goto(f"{link}for-you/watchlist/")
    expect(page.locator(".film h3")).to_have_text([f"Movie {ids[0]}"])
    expect(page.locator(".film h3")).to_be_visible()
    expect(page.locator("[data-count=rated]")).to_have_text("3")
    expect(page.get_by_text("Nothing saved yet")).to_be_hidden()
    assert stored_stars() == dict.fromkeys(ids, 4)


def test_a_rating_overtaken_by_a_task_waits_for_its_end(page, link):
    play_and_open(page, link)
    page.route("**/ratings/*/", lambda route: route.abort())
    page.locator("[data-shelf=played] [data-film='11']").get_by_label("4 stars").click()
    page.goto(f"{link}play/20/")
    game.shown(page)
    page.unroute("**/ratings/*/")
    with page.expect_response(lambda response: response.status == 409):
        game.click_answer(page, "similar")
    expect(page.locator("#unsent")).to_be_hidden()
    stop_task(page)
    expect(page.get_by_text("1 answer saved")).to_be_visible()
    game.wait_until_sent(page)
    assert stored_stars() == {11: 4}


def test_a_refused_bookmark_is_taken_back_and_a_faster_clock_does_not_win(page, link, monkeypatch):
    monkeypatch.setattr(marks, "MAX_WATCHLIST", 0)
    play_and_open(page, link)
    rate_movie(Participant.objects.get(), 11, 1, revision=2**50)
    page.reload()
    card = page.locator("[data-shelf=played] [data-film='11']")
    card.get_by_label("Watchlist").click()
    expect(page.get_by_role("alert")).to_contain_text("1 change was not saved. A watchlist holds")
    expect(card.get_by_label("Watchlist")).to_have_attribute("aria-pressed", "false")
    card.get_by_label("5 stars").click()
    game.wait_until_sent(page)
    assert stored_stars() == {11: 5}
