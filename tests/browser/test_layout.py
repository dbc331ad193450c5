"""The board over a grid of windows and text sizes."""

import csv
from itertools import cycle, product

import pytest
from playwright.sync_api import expect

from labelling.models import Card
from models_catalog.models import Movie
from tests.browser import game
from tests.browser.conftest import assert_accessible
from tests.players import change

WIDTHS = [320, 390, 568, 667, 844, 1024, 1153, 1280, 1366, 1536, 1600, 1920, 2560]
HEIGHTS = [320, 390, 520, 650, 730, 800, 1080]
TEXT_SIZES = [16, 24, 32]

FAULTS = """async () => {
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const faults = new Set();
  const box = (element) => element.getBoundingClientRect();
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const lines = (element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return [...range.getClientRects()];
  };
  if (document.documentElement.scrollWidth > innerWidth) faults.add("wider than the window");
  for (const about of document.querySelectorAll("#board .about")) {
    const [poster, title, plot, more] = ["movie-poster", ".title", ".plot", ".read-more"].map(
      (part) => about.querySelector(part));
    const cut = (part) => box(part).bottom > box(about).bottom + 4;
    if ([title, plot].flatMap(lines).some((line) => meet(line, box(poster))))
      faults.add("a poster covers words");
    if (cut(poster)) faults.add("a poster is cut");
    if (cut(plot) && about.closest(".instructed")) faults.add("the instruction is cut");
    const wordsMissing = cut(plot) || plot.textContent.endsWith("…");
    if (wordsMissing && (cut(more) || getComputedStyle(more).visibility !== "visible"))
      faults.add("no way to read on");
  }
  for (const button of document.querySelectorAll(".answers button, .toolbar button")) {
    button.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = box(button);
    const hit = (x) => document.elementFromPoint(x, (top + bottom) / 2) === button;
    if (!hit(left + 3) || !hit(right - 3)) faults.add(`“${button.textContent}” is covered`);
  }
  if (box(document.querySelector(".chosen")).height > 0.5 * innerHeight
      && getComputedStyle(document.querySelector(".toolbar")).position === "sticky")
    faults.add("the cards have under half the window");
  return [...faults];
}"""


def made_up_words(request):
    return [
        ("Up", "Short."),
        ("The Long Title, or How It Went On and On " * 3, "A plot that goes on. " * 50),
        ("Supercalifragilisticexpialidociousness", "WIDE WORDS WOW " * 11),
    ]


def real_words(request):
    with (request.getfixturevalue("shared_data") / "metadata.csv").open(encoding="utf-8") as file:
        words = [(row["title"], row["plot"]) for row in csv.DictReader(file) if row["plot"]]
    return [*words[:3], *(max(words, key=lambda both: len(both[part])) for part in (0, 1))]


def open_board(page, live_server, study, words):
    """Every one of `words` is among the cards, after an attention card."""
    game.join(page, live_server.url + study.get_absolute_url())
    page.locator("[data-shelf=popular] a").first.click()
    cards = Card.objects.filter(id__in=game.shown(page)).order_by("id")
    Card.objects.filter(id=cards[0].id).update(instructed_answer="not_similar")
    Movie.objects.update(title=words[-2][0], plot=words[-2][1])
    for card, (title, plot) in zip(cards[1:], cycle(words)):
        Movie.objects.filter(id=card.candidate_id).update(title=title, plot=plot)
    page.reload()
    game.shown(page)
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")


@pytest.mark.parametrize(
    ("words", "details"), [(real_words, False), (made_up_words, False), (made_up_words, True)]
)
def test_nothing_is_covered_or_cut_off_for_good(page, live_server, study, request, words, details):
    change(study, full_details=details)
    open_board(page, live_server, study, words(request))
    browser, faults = page.context.new_cdp_session(page), {}
    # Each sample has every width and every height, at every size of text.
    grid = list(product(TEXT_SIZES, WIDTHS, HEIGHTS))[:: 2 if words is real_words else 9]
    for text_size, width, height in grid:
        # Narrower than this, a line holds hardly a word.
        if width / text_size < 12:
            continue
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": text_size}})
        page.set_viewport_size({"width": width, "height": height})
        for fault in page.evaluate(FAULTS):
            faults.setdefault(fault, []).append(f"{width}x{height} at {text_size}px")
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "32px"
    assert not faults, faults


def test_a_whole_plot_can_be_read_by_click_or_key(page, live_server, study, request):
    words = made_up_words(request)
    open_board(page, live_server, study, words)
    short, long = page.locator(".card").nth(1), page.locator(".card").nth(2)
    expect(short.get_by_role("button", name="Read more")).to_be_hidden()
    long.get_by_role("button", name="Read more").click()
    expect(page.get_by_role("dialog")).to_contain_text(words[1][1].strip())
    assert_accessible(page)
    page.get_by_role("button", name="Close").click()
    for key in "1m":
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("attention check")
    for key in ["s", "Escape", "n"]:
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text("1 of 20")
