import re

import pytest
from playwright.sync_api import expect

from models_catalog.models import Movie
from tests.browser.conftest import DESKTOP, PHONE, assert_accessible
from tests.factories import make_books, make_study


def picture(width, height):
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'/>"
    return f"data:image/svg+xml,{svg}"


@pytest.mark.parametrize(("screen", "size"), [(DESKTOP, (320, 180)), (PHONE, (200, 200))])
def test_books_are_played_with_their_columns_and_whole_pictures(
    live_server, new_page, screen, size
):
    make_books()
    Movie.objects.update(poster_url=picture(*size), shown=[["Author", "<b>Ann</b>"]])
    page, link = new_page(**screen), live_server.url + make_study().get_absolute_url()
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#coach")).to_contain_text("Apple")
    assert not re.search("movie|film", page.inner_text("body"), re.I)
    page.get_by_role("button", name="Skip practice").click()
    page.locator("[data-shelf=random] a").first.click()

    card = page.locator(".card").first
    expect(card.locator(".shown")).to_have_text("Author: <b>Ann</b>")
    expect(card.locator("img.loaded")).to_be_visible()
    box = card.locator("movie-poster").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(size[0] / size[1], rel=0.02)
    assert_accessible(page)
