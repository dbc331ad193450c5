"""Steps that a participant takes in the browser."""

from contextlib import suppress

from playwright.sync_api import Error, expect

BUTTONS = {"similar": "Similar", "not_similar": "Not similar", "skip": "Skip"}


def join(page, link):
    """Consent, note the ticket and skip the practice. Returns the username and password."""
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    expect(page.locator("#password")).not_to_be_empty()
    account = page.inner_text("#username"), page.inner_text("#password")
    page.get_by_role("link", name="Continue").click()
    page.get_by_role("button", name="Skip practice").click()
    page.locator("[data-shelf=popular] a, [data-shelf=offer] a").first.wait_for()
    return account


def shown(page):
    """The ids of the cards on the board, in reading order."""
    page.wait_for_selector("#board")
    return page.locator(".card").evaluate_all("cards => cards.map(card => +card.dataset.card)")


def click_answer(page, answer, slot=0):
    """Answer a card, and return the id of its movie."""
    card = page.locator(".card").nth(slot)
    movie_id = int(card.locator("movie-poster").get_attribute("data-id"))
    card.get_by_role("button", name=BUTTONS[answer], exact=True).click()
    return movie_id


def play_out(page, choose):
    """Answer every card left with `choose(turn)`. Returns the answers by candidate id."""
    answers = {}
    while cards := shown(page):
        answer = choose(len(answers))
        answers[click_answer(page, answer, len(answers) % len(cards))] = answer
    return answers


def finish(page):
    page.get_by_role("button", name="Finish").click()
    expect(page.locator(".recap-head")).to_be_visible(timeout=20_000)


def wait_until_sent(page):
    for _ in range(200):
        # A page reloads once it has delivered a finish.
        with suppress(Error):
            if page.evaluate("localStorage.length") == 0:
                return
        page.wait_for_timeout(100)
    raise AssertionError("answers are still waiting in the browser")
