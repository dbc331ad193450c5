import pytest
from playwright.sync_api import expect

from labelling.for_you.marks import save_movie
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


def test_rating_by_keyboard_keeps_the_last_key_and_a_failed_one_is_taken_back(page, link):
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
    expect(page.get_by_role("alert")).to_contain_text("cannot reach the server")
    expect(card.get_by_label("4 stars")).to_be_checked()

    page.context.set_offline(False)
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
