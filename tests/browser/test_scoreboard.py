import pytest
from playwright.sync_api import expect

from labelling.studies.filling import fill_simulated_study
from tests.browser.conftest import DESKTOP, PHONE, assert_accessible, sign_in_staff
from tests.factories import make_answers, make_study

expect.set_options(timeout=20_000)


@pytest.fixture
def study(live_server, experimenter):
    return make_study(owner=experimenter)


def open_scoreboard(page, live_server, slug):
    sign_in_staff(page, live_server.url, "experimenter", "secret")
    page.wait_for_url("**/console/")
    page.goto(f"{live_server.url}/console/studies/{slug}/scoreboard/")


def test_the_scoreboard_follows_answers_without_a_reload(page, live_server, study):
    open_scoreboard(page, live_server, "pilot")
    expect(page.get_by_role("heading", level=1)).to_have_text("No answers yet")
    page.evaluate("window.sameDocument = true")
    candidate = next(iter(study.pools.of(1).ranks))
    alpha = page.locator("[data-model=alpha]")

    make_answers(study, "ann", 1, {candidate: "similar"})
    expect(alpha).to_contain_text("1 TP · 0 FP")
    make_answers(study, "bob", 1, {candidate: "not_similar"})
    expect(alpha).to_contain_text("1 TP · 1 FP")
    expect(page.locator(".pair movie-poster svg")).to_have_count(2)
    study.participants.filter(username="ann").update(exclusion_reason="Too fast")
    expect(alpha).to_contain_text("0 TP · 1 FP")
    expect(page.get_by_text("Excluded: ")).to_be_visible()
    assert "Too fast" not in page.content()
    assert page.evaluate("window.sameDocument")

    page.context.set_offline(True)
    expect(page.get_by_text("may be out of date")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("may be out of date")).to_be_hidden()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_full_scoreboard_and_its_pairs_are_accessible(new_page, live_server, study, screen):
    filled = fill_simulated_study("made-up", study.builds, participants=6)
    filled.owner = study.owner
    filled.save()
    page = new_page(**screen)
    open_scoreboard(page, live_server, "made-up")
    expect(page.get_by_text("no person gave these answers").first).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="alpha", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("judged pairs of alpha")
    assert_accessible(page)


def test_a_laptop_shows_every_column_and_a_phone_a_score_at_once(page, live_server, experimenter):
    names = ("tmdb-recommendations", "cf-pearson-shrunk", "cf-cosine", "tfidf", "embedding")
    filled = fill_simulated_study("made-up", make_study(models=names).builds, participants=8)
    filled.owner = experimenter
    filled.save()
    page.set_viewport_size({"width": 1280, "height": 720})
    open_scoreboard(page, live_server, "made-up")
    expect(page.get_by_role("columnheader", name="Verdict")).to_be_visible()
    expect(page.get_by_text("False discovery rate")).to_be_visible()
    cut = (
        "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.ariaLabel)"
    )
    assert page.locator(".scroll").evaluate_all(cut) == []
    page.set_viewport_size({"width": 390, "height": 664})
    expect(page.locator(".precision").first).to_be_in_viewport(ratio=1)
