import pytest
from playwright.sync_api import expect

from labelling.models import Task
from tests.browser import game
from tests.browser.conftest import PHONE, assert_accessible
from tests.factories import make_study


@pytest.mark.parametrize(("choice", "count"), [("offered", 6), ("assigned", 1)])
def test_an_unknown_movie_is_passed_and_the_next_is_played(live_server, new_page, choice, count):
    page, study = new_page(**PHONE), make_study(challenger="beta", choice=choice)
    game.join(page, live_server.url + study.get_absolute_url())
    titles = page.locator("[data-shelf=offer] a > strong")
    expect(titles).to_have_count(count)
    assert_accessible(page)
    unknown = titles.first.inner_text()
    page.get_by_role("button", name="I don’t know").click()
    expect(titles.first).not_to_have_text(unknown)
    known = titles.first.inner_text()
    page.reload()
    (page.get_by_role("link", name="Play this one") if count == 1 else titles.first).click()
    expect(page.locator(".card")).to_have_count(8)
    assert (Task.objects.get().movie.title, Task.objects.get().via) == (known, "offer")
