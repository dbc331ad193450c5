"""A recruited study from beginning to end, with no shell after `serve`."""

import csv
import io
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser import game
from tests.browser.conftest import PHONE, sign_in_staff

PID = "5f3c9a1b2d4e6f7a8b9c0d1e"
COMPLETION = "https://example.org/complete?cc=C0DE42"


def test_set_up_recruit_play_through_an_outage_finish_and_export(install, new_page):
    site = install()
    site.serve("demo")
    console = new_page()
    sign_in_staff(console, site.url, "admin", site.printed("Admin password"))
    console.goto(f"{site.url}/console/new-study/")
    console.get_by_label("Name in links").fill("spring")
    console.get_by_label("Tasks per participant").fill("1")
    console.get_by_label("Platform").select_option("Prolific")
    console.get_by_label("Completion").fill(COMPLETION)
    console.get_by_label("Screening").uncheck()
    console.get_by_role("button", name="Create the study").click()
    console.get_by_role("button", name="Open the study").click()
    link = console.get_by_label("Study link").input_value()

    phone = new_page(**PHONE)
    phone.goto(link)
    expect(phone.get_by_role("alert")).to_contain_text("unfilled placeholder")
    username, password = game.join(phone, link.replace("{{%PROLIFIC_PID%}}", PID))
    phone.locator("[data-shelf=random] a").first.click()
    game.shown(phone)
    answers = {game.click_answer(phone, "similar"): "similar" for _ in range(6)}
    game.wait_until_sent(phone)
    phone.context.set_offline(True)
    answers |= game.play_out(phone, lambda turn: ["not_similar", "skip"][turn % 2])
    phone.get_by_role("button", name="Finish").click()
    expect(phone.get_by_text("14 unsent answers")).to_be_visible()
    phone.context.set_offline(False)
    phone.get_by_role("link", name="Continue").click()
    phone.get_by_label("Strongly agree").first.check()
    phone.get_by_label("anything else").fill("=1+1")
    phone.get_by_role("button", name="Complete the study").click()
    expect(phone.get_by_role("link", name="Confirm completion")).to_have_attribute(
        "href", COMPLETION
    )

    console.get_by_role("link", name="Payment").first.click()
    expect(console.get_by_text(PID)).to_be_visible()
    console.get_by_role("link", name="Export").first.click()
    with console.expect_download(timeout=120_000) as download:
        console.get_by_role("button", name="Download everything").click(no_wait_after=True)
    with ZipFile(download.value.path()) as bundle:
        files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    rows = list(csv.DictReader(io.StringIO(files["labels.csv"].decode())))
    assert sorted((int(row["candidate_id"]), row["answer"]) for row in rows) == sorted(
        answers.items()
    )
    assert {(row["participant"], row["chosen_via"]) for row in rows} == {(username, "random")}
    assert b"=1+1" not in files["excel/survey.csv"]
    with console.expect_download() as download:
        console.get_by_role("link", name="Download private text").click()
    assert b"'=1+1" in download.value.path().read_bytes()
    assert not any(secret.encode() in file for file in files.values() for secret in (PID, password))
