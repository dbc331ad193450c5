"""The paper's study from end to end, on real data, through the commands and a browser."""

import json
import re
from collections import Counter
from random import Random

import pytest
from playwright.sync_api import expect

from similarity_lab import analyse
from tests.browser import game
from tests.browser.conftest import sign_in_staff

MODELS = ["tmdb", "cf-cosine", "cf-pearson", "tfidf"]


def play_tasks(page, link, searches, rng):
    username, _ = game.join(page, link)
    for text, movie in searches.items():
        page.get_by_label("Search movies").fill(text)
        page.locator(f"[data-shelf=search] a[href*='/play/{movie}/']").click()
        answers = game.play_out(page, lambda turn: rng.choice(list(game.BUTTONS)))
        game.finish(page)
        page.get_by_role("link", name=re.compile("Pick another movie|Continue")).click()
        yield from ((username, movie, candidate, answer) for candidate, answer in answers.items())


def cut_lists(site, movie):
    lists = {
        name: json.loads(site.run("similar", movie, "--model", name, "--json")) for name in MODELS
    }
    depth = min(map(len, lists.values()))
    return {
        name: [entry["movie_id"] for entry in entries[:depth]] for name, entries in lists.items()
    }


def test_the_answers_given_are_the_answers_scored_concluded_and_exported(
    install, shared_data, new_page
):
    site = install()
    site.run("migrate")
    site.run("import_movielens", shared_data / "ml-latest-small")
    site.run("import_metadata", shared_data / "metadata.csv")
    site.run("import_model", "tmdb", shared_data / "tmdb-similar.csv")
    site.run("build_models")
    assert "tmdb limits" in site.run(
        "create_study", "paper", "--participants=6", "--tasks=2", "--screening=off"
    )
    site.serve()

    link, rng = f"{site.url}/s/paper/", Random(1)
    titles = {"matrix": 2571, "toy story 1995": 1, "matrx": 2571, "jurassic park": 480}
    titles |= {"forrest gump": 356, "pulp fiction": 296, "fight club": 2959}
    picks = list(titles.items())
    given = [
        answer
        for person in range(6)
        for answer in play_tasks(new_page(), link, dict(picks[person : person + 2]), rng)
    ]
    assert len(given) == 240
    (late := new_page()).goto(link)
    expect(late.get_by_role("alert")).to_contain_text("This study is full")
    assert site.answers("paper") == sorted(given)

    lists = {movie: cut_lists(site, movie) for movie in set(titles.values())}
    counts = Counter(
        (name, answer)
        for _, movie, candidate, answer in given
        for name in MODELS
        if candidate in lists[movie][name]
    )
    report, page = site.report("paper"), new_page()
    assert (report["labels"], report["participants"]) == (240, 6)
    assert (report["conclusion"]["reason"], len(report["comparisons"])) == ("size", 6)
    site.run("export", "paper", site.folder / "bundle")
    assert analyse(site.folder / "bundle") | {"playing": report["playing"]} == report
    sign_in_staff(page, site.url, "admin", site.printed("Admin password"))
    assert (
        page.request.get(f"{site.url}/api/studies/paper/scoreboard/").json()["models"]
        == report["models"]
    )
    page.goto(f"{site.url}/console/studies/paper/scoreboard/")
    assert sorted(model["name"] for model in report["models"]) == sorted(MODELS)
    for model in report["models"]:
        tp, fp, skipped = (counts[model["name"], answer] for answer in game.BUTTONS)
        assert (model["tp"], model["fp"], model["skipped"]) == (tp, fp, skipped)
        assert model["precision"] == pytest.approx(tp / (tp + fp))
        assert model["fdr"] == pytest.approx(fp / (tp + fp + skipped))
        expect(page.locator("main")).to_contain_text(f"{tp / (tp + fp):.1%}")
