"""Two catalogues that are not movies, each from its owner's files to a verdict and an export."""

import io
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from labelling.analysis.stats.counts import MIN_CLUSTERS
from tests.browser import game
from tests.browser.conftest import PHONE, sign_in_staff
from tests.deployment.crowd import Client


def answer(is_similar):
    return "similar" if is_similar else "not_similar"


def play_in_browser(page, link, noun, search, titles, alike):
    """Play the first match for `search`. Returns (participant, item, candidate, answer) rows."""
    username, _ = game.join(page, link)
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(f"Pick an? {noun} you"))
    assert not re.search("movie|film", page.inner_text("body"), re.I)
    with page.expect_response(re.compile(r"\?q=")) as reply:
        page.get_by_role("searchbox").fill(search)
    item, rows = reply.value.json()["results"][0], []
    assert titles[item["key"]].startswith(search) and item["available"]
    with page.expect_response(re.compile("/tasks/$")) as reply:
        page.locator(f"[data-shelf=search] a[href*='/play/{item['id']}/']").click()
    task = reply.value.json()
    keys = {card["id"]: card["movie"]["key"] for card in task["cards"] + task["upcoming"]}
    while cards := game.shown(page):
        key = keys[cards[0]]
        expect(page.locator(".card").first).to_contain_text(titles[key])
        rows.append((username, item["key"], key, answer(alike(item["key"], key))))
        game.click_answer(page, rows[-1][-1])
    game.finish(page)
    return rows


def play_by_script(site, slug, place, alike):
    """Play the item at this place on the popular shelf."""
    client, rows = Client(site.url, slug), []
    item = client.call("GET", f"studies/{slug}/movies/?shelf=popular")["results"][place]
    task = client.call("POST", f"studies/{slug}/tasks/", {"movie": item["id"]})
    for card in task["cards"] + task["upcoming"]:
        key = card["movie"]["key"]
        rows.append((client.username, item["key"], key, answer(alike(item["key"], key))))
        client.call("PUT", f"cards/{card['id']}/", {"answer": rows[-1][-1]})
    client.call("POST", f"tasks/{task['id']}/finish/")
    return rows


def conclude(site, console, slug, given, alike):
    """Fill the study, check its verdict and its labels, and return the export's files."""
    for place in range(MIN_CLUSTERS - 1):
        given = given + play_by_script(site, slug, place, alike)
    report = console.request.get(f"{site.url}/api/studies/{slug}/scoreboard/").json()
    assert (report["labels"], report["participants"]) == (len(given), MIN_CLUSTERS)
    assert not report["verdict"]["provisional"]
    assert re.search("beats|too close to call", report["verdict"]["headline"])
    console.goto(f"{site.url}/console/studies/{slug}/scoreboard/")
    expect(console.locator(".verdict h1")).to_have_text(report["verdict"]["headline"])

    console.get_by_role("link", name="Export").first.click()
    with console.expect_download(timeout=120_000) as download:
        console.get_by_role("button", name="Download everything").click(no_wait_after=True)
    with ZipFile(download.value.path()) as bundle:
        files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    labels = pd.read_csv(io.BytesIO(files["labels.csv"]), dtype=str)
    exported = labels[["participant", "movie_id", "candidate_id", "answer"]]
    assert sorted(exported.itertuples(index=False, name=None)) == sorted(given)
    return report, files


def test_books_without_interactions_are_studied_from_the_console_alone(
    install, shared_data, new_page, tmp_path
):
    site, table = install(), shared_data / "books" / "books.csv"
    server = site.start("serve", "--port", site.port)
    # Unlike book_id, these ids are not the rows' numbers, so any renumbering would show.
    books = pd.read_csv(table, dtype=str, index_col="goodreads_book_id")
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit_transform(books.title)
    vectors = TruncatedSVD(32, random_state=0).fit_transform(grams)
    np.savez(tmp_path / "letters.npz", ids=books.index.to_numpy(str), vectors=vectors)
    site.await_ready(server)

    console = new_page()
    sign_in_staff(console, site.url, "admin", site.printed("Admin password"))
    console.goto(f"{site.url}/console/catalogue/")
    console.get_by_label("Table of items").set_input_files(table)
    console.get_by_role("button", name="Preview").click()
    console.get_by_label("Id", exact=True).select_option("goodreads_book_id")
    console.locator("[name=noun]").fill("book")
    console.locator("[name=creator]").fill("goodbooks-10k")
    console.get_by_role("button", name="Import", exact=True).click()
    expect(console.get_by_text("Built tfidf")).to_be_visible(timeout=180_000)
    console.goto(f"{site.url}/console/models/")
    console.get_by_label("Model name").fill("letters")
    console.get_by_label("Lists or vectors").set_input_files(tmp_path / "letters.npz")
    console.get_by_role("button", name="Import model").click()
    expect(console.get_by_text("Imported letters")).to_be_visible(timeout=180_000)
    console.get_by_role("link", name="New study").first.click()
    console.get_by_label("Name in links").fill("shelf")
    console.locator("[name=target_participants]").fill(str(MIN_CLUSTERS))
    console.get_by_label("Tasks per participant").fill("1")
    console.get_by_label("Screening").uncheck()
    console.get_by_role("button", name="Create the study").click()
    console.get_by_role("button", name="Open the study").click()
    link = console.get_by_label("Study link").input_value()

    def share_an_author(*pair):
        first, second = (set(books.authors[key].split(", ")) for key in pair)
        return bool(first & second)

    phone, asked_for = new_page(**PHONE), set()
    phone.on("request", lambda request: asked_for.add(request.url))
    given = play_in_browser(phone, link, "book", "Emma", books.title, share_an_author)
    assert books.image_url[given[0][1]] in asked_for
    report, files = conclude(site, console, "shelf", given, share_an_author)
    # Only tfidf knows the authors.
    assert [model["name"] for model in report["models"]] == ["tfidf", "letters"]
    assert b"goodbooks-10k" in files["README.md"] and b"GroupLens" not in files["README.md"]


def test_artists_with_listening_counts_are_studied_after_two_commands(
    install, shared_data, new_page
):
    site, folder = install(), shared_data / "artists"
    items, counts = folder / "artists.dat", folder / "user_artists.dat"
    site.run("import_catalogue", items, "--interactions", counts, "--noun=artist")
    size = f"--participants={MIN_CLUSTERS}"
    site.run("create_study", "radio", size, "--tasks=1", "--screening=off")
    site.serve()
    names = pd.read_csv(items, sep="\t", dtype=str, index_col="id", quoting=3).name
    listeners = pd.read_csv(counts, sep="\t", dtype=str).groupby("artistID").userID

    def share_listeners(*pair):
        first, second = (set(listeners.get_group(key)) for key in pair)
        return len(first & second) >= 5

    link, console = f"{site.url}/s/radio/", new_page()
    given = play_in_browser(new_page(), link, "artist", "Beyoncé", names, share_listeners)
    sign_in_staff(console, site.url, "admin", site.printed("Admin password"))
    report, _ = conclude(site, console, "radio", given, share_listeners)
    models = [model["name"] for model in report["models"]]
    assert models == ["cf-cosine", "cf-pearson"]
