"""A study of an owner's books speaks of books, and gives the owner's ids back as written."""

import csv
import io
import json
import random
import re
from html import unescape

import mlcroissant
import polars as pl
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from labelling.labels.predictions import values_of
from labelling.models import Label, Study
from labelling.results.report import study_report
from labelling.studies.movie_set import read_movie_set, write_movie_set
from models_catalog.errors import InputError
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Movie
from similarity_lab import analyse
from tests.factories import BOOK_KEYS, make_answers, make_books, make_study
from tests.players import change, joined
from tests.services.judge import endpoint  # noqa: F401

FOREIGN = re.compile(r".{0,40}(movie|film|grouplens|\b[to]mdb\b|watchlist|\ba artist).{0,40}", re.I)
# Names of columns, fields and tables, which are the same for every catalogue.
DOCUMENTED = re.compile(r'\w*movies?_\w+|\w+_movies\b|"movies?"|\bmovies[./]\w+|### movies')
# The API's reference describes MovieLens's routes too.
REFERENCE = re.compile(r"/api/")


@pytest.fixture
def books(db, experimenter):
    make_books()
    study, rng = make_study(owner=experimenter, fixed_movies=list(range(1, 13))), random.Random(1)
    for person in range(6):
        for book in range(1, 9):
            candidates = rng.sample(sorted(study.pools.of(book).ranks)[:10], 8)
            answers = {id: rng.choice(["similar", "not_similar"]) for id in candidates}
            make_answers(study, f"p{person}", book, answers)
    return study


@pytest.fixture
def bundle(books, tmp_path, settings):
    settings.LABELS_CREATOR, settings.LABELS_LICENCE = "Oak Lab", "CC0 1.0"
    run("export", books.slug, tmp_path / "out")
    return tmp_path / "out"


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def foreign_words(text):
    return [match[0] for match in FOREIGN.finditer(DOCUMENTED.sub("", text))]


def readable(html):
    """The text, and the attributes that are shown or read out."""
    spoken = re.findall(r'(?:aria-label|placeholder|alt|title|data-confirm)="([^"]*)"', html)
    return unescape("\n".join([re.sub(r"<[^>]*>", " ", html), *spoken]))


def crawl(client, *starts):
    pages, waiting = {}, list(starts)
    while waiting:
        if (url := waiting.pop()) in pages or REFERENCE.search(url):
            continue
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        pages[url] = response.text
        waiting += re.findall(r'<a [^>]*href="(/[^"#?]*)', pages[url])
    return pages


def keyed_answers(study):
    labels = Label.objects.filter(task__participant__study=study)
    return sorted(labels.values_list("task__movie__key", "candidate__key", "answer"))


def test_no_page_speaks_of_movies(books, client, experimenter):
    change(books, task_quota=2)
    pages = crawl(client, "/", books.get_absolute_url())
    player = joined(books)
    pages["practice"] = player.page("practice/").text
    player.play(1)
    pages |= crawl(player.client, "/s/pilot/", "/s/pilot/play/1/", "/s/pilot/play/2/")
    player.play(2)
    pages["survey"] = player.page("survey/").text
    player.submit("survey/")
    pages["done"] = player.page("done/").text
    pages["withdrawn"] = player.submit("account/withdraw/", confirm="on").text
    short = joined(books)
    short.play(3)
    client.force_login(experimenter)
    make_study("empty", ["delta"], owner=experimenter)
    pages |= crawl(client, "/console/")
    change(books, status="closed")
    pages["short"] = short.page("done/").text

    assert {
        url: found for url, html in pages.items() if (found := foreign_words(readable(html)))
    } == {}
    names = ["scoreboard", "export", "console-study", "leaderboard", "account"]
    assert {reverse(name, args=["pilot"]) for name in names} | {reverse("compare")} <= set(pages)
    assert "Pick a book you know" in pages["/s/pilot/"]
    assert "Books from Elm Library, under CC BY 4.0." in pages["/s/pilot/"]
    assert "two books were similar" in pages["survey"]
    for page in (pages["/s/pilot/"], pages[reverse("scoreboard", args=["pilot"])]):
        assert not re.search("popular|genre|category", readable(page), re.I)
    assert short.page("for-you/").status_code == 404


@pytest.fixture
def duel(books, endpoint):  # noqa: F811
    endpoint.reply = lambda pair: "0.5"
    design = {"challenger": "alpha", "assist": "bot", "fixed_movies": list(range(1, 13))}
    return make_study("duel", **design)


def test_a_challenger_study_with_a_judge_speaks_of_books(duel, endpoint, admin_client):  # noqa: F811
    texts = {"judging": run("judge", "duel", "--limit", 2)}
    assert "for the first 2 books" in texts["judging"]
    pairs = [json.loads(request["messages"][-1]["content"]) for request in endpoint.asked]
    assert {"title": "Tale 2", "details": {"Author": "Writer 2"}} in [p["item"] for p in pairs]
    assert "list of books" in endpoint.asked[0]["messages"][0]["content"]
    texts["prompt"] = json.dumps(endpoint.asked[0]).replace('\\"', "")
    player = joined(duel)
    offer = player.page().text
    player.play(player.movies()[0]["id"])
    urls = ["/console/", *map(reverse, ["catalogue", "models", "new-study"])]
    urls += [reverse(name, args=["duel"]) for name in ("console-study", "scoreboard", "export")]
    pages = {url: admin_client.get(url).text for url in urls} | {"offer": offer}
    for name in ("plan.html", "report.html"):
        pages[name] = (
            admin_client.get(reverse("export-file", args=["duel", name])).getvalue().decode()
        )
    texts |= {name: readable(html) for name, html in pages.items()}
    texts["report"] = run("report", "duel")

    assert {name: found for name, text in texts.items() if (found := foreign_words(text))} == {}
    assert "Update the books" in texts[reverse("catalogue")]
    assert "Personal recommendations" not in texts[reverse("new-study")]
    assert "Fixed set of books" in texts[reverse("new-study")]
    assert "on 2 books" in texts[reverse("scoreboard", args=["duel"])]
    assert "on 2 books" in texts["report.html"]
    for words in ("by Elm Library (CC BY 4.0)", "ids: 043902348X, 007,", "books at a time"):
        assert words in texts["plan.html"]
    assert "popularity" not in texts["plan.html"]


@pytest.mark.django_db(transaction=True)  # The job's heartbeat has a connection of its own.
def test_the_study_form_and_its_forecast_speak_of_books(books, admin_client):
    form = {"slug": "new", "goal": "rank", "builds": [build.id for build in books.builds[:2]]}
    wishes = {"gap": 30, "power": 0.8, "task_quota": 3}
    refusal = admin_client.post(reverse("forecasts"), form | wishes | {"among": "few"}).text
    assert "Give a number of books" in refusal
    started = admin_client.post(reverse("forecasts"), form | wishes).text
    run_waiting_jobs()
    forecast = readable(admin_client.get(re.search('data-follow="(.*?)"', started)[1]).text)
    assert "How much people and books vary" in forecast and foreign_words(forecast) == []
    texts = {"title": "New", "consent_text": "Agree.", "recommendations": "on"}
    assert admin_client.post(reverse("new-study"), form | texts).status_code == 302
    assert not Study.objects.get(slug="new").recommendations


def test_a_judges_file_is_written_and_read_in_the_owners_ids(duel, tmp_path):
    run("export", "duel", tmp_path, "--to-judge", "--movies", 8)
    file = tmp_path / "to-judge.csv"
    pairs = pl.read_csv(file, infer_schema=False)
    keys = dict(Movie.objects.values_list("id", "key"))
    pools = {book: duel.pools.of(book).ranks for book in range(1, 9)}
    assert set(pairs["movie_id", "candidate_id"].rows()) == {
        (keys[book], keys[id]) for book, pool in pools.items() for id in pool
    }

    def give(*answers):
        rows = pairs.filter(movie_id="007") if len(answers) > 1 or duel.plan_fixed_at else pairs
        pl.concat(rows.with_columns(answer=pl.lit(answer)) for answer in answers).write_csv(file)
        return run("import_labels", "duel", file, "--machine", "bot")

    give("yes")
    assert values_of(duel.machines.get()) == {b: dict.fromkeys(p, 1) for b, p in pools.items()}
    with pytest.raises(CommandError, match=r"books 007 and .* have another answer"):
        give("yes", "no")
    make_answers(duel, "ann", 2, {min(pools[2]): "similar"})
    duel.refresh_from_db()
    with pytest.raises(CommandError, match=f"for books 007 and {keys[min(pools[2])]}"):
        give("no")


def test_no_export_or_command_speaks_of_movies(books, bundle):
    files = [path for path in bundle.rglob("*.*") if path.suffix not in (".pdf", ".parquet")]
    texts = {path.name: re.sub(r"base64,[^\"]*", "", path.read_text()) for path in files}
    texts["report"] = run("report", "pilot")
    texts["evaluation"] = run("evaluate_models", "--labels", bundle / "labels.csv")
    texts["creation"] = run("create_study", "next", "--like", "pilot")
    texts["similar"] = run("similar", "007", "--model", "alpha")
    assert {name: found for name, text in texts.items() if (found := foreign_words(text))} == {}
    for credit in ("Elm Library", "CC BY 4.0", "Oak Lab", "CC0 1.0"):
        assert credit in texts["README.md"] and credit in texts["croissant.json"]


def test_popularity_and_categories_show_where_the_catalogue_has_them(db, admin_client):
    make_books(noun="artist", plural="artists")
    Movie.objects.filter(id__lt=9).update(rating_count=5, genres=["Folk"])
    study = make_study()
    player = joined(study)
    player.play(1)
    pick = readable(player.page().text)
    board = readable(admin_client.get(reverse("scoreboard", args=["pilot"])).text)
    assert "Pick an artist you know" in pick and "Popular" in pick
    assert "Precision by category" in board and "Precision by popularity" in board
    assert foreign_words(pick + board) == []


def test_every_table_has_the_owners_ids_as_text(books, bundle):
    tables = [
        pl.read_csv(bundle / "labels.csv", infer_schema=False),
        pl.read_ndjson(bundle / "jsonl/labels.jsonl"),
        pl.read_parquet(bundle / "parquet/labels.parquet"),
    ]
    for table in tables:
        assert sorted(table["movie_id", "candidate_id", "answer"].rows()) == keyed_answers(books)
    assert set(pl.read_parquet(bundle / "parquet/pairs.parquet")["movie_id"]) == set(BOOK_KEYS)
    with (bundle / "excel/movies.csv").open(encoding="utf-8-sig") as file:
        ids = [row["movie_id"] for row in csv.DictReader(file)]
    assert ids[:4] == ["043902348X", "'007", "'9780439023481", "7"]
    records = json.loads((bundle / "croissant.json").read_text())["recordSet"]
    fields = [field for record in records for field in record["field"]]
    assert {f["dataType"] for f in fields if f["name"] in ("movie_id", "candidate_id")} == {
        "sc:Text"
    }
    assert json.loads((bundle / "study.json").read_text())["study"]["fixed_movies"][:8] == BOOK_KEYS


def test_trec_files_have_the_owners_ids(books, bundle):
    tokens = {key.replace(" ", "%20") for key in BOOK_KEYS}
    for name, width in [("qrels.txt", 4), ("alpha.run", 6)]:
        lines = [line.split() for line in (bundle / "trec" / name).read_text().splitlines()]
        assert {len(line) for line in lines} == {width}
        assert {line[0] for line in lines} == tokens
    listed = json.loads(run("similar", "007", "--model", "alpha", "--json"))
    expected = [Movie.objects.get(id=id).key for id, _ in books.pools.lists["alpha"].of(2)]
    assert [book["movie_id"] for book in listed] == expected
    assert [line[2].replace("%20", " ") for line in lines if line[0] == "007"] == expected
    with pytest.raises(CommandError, match="no book with the id 1"):
        run("similar", "1", "--model", "alpha")


def test_analyse_equals_the_report(db, tmp_path):
    make_books()
    Movie.objects.filter(id__in=[2, 3, 30]).update(rating_count=5, genres=["Folk"])
    study = make_study()
    for person, answer in enumerate(["similar", "not_similar", "not_similar"]):
        for book in range(1, 9):
            answers = dict.fromkeys(study.pools.of(book).ranks, answer)
            make_answers(study, f"p{person}", book, answers)
    run("export", "pilot", tmp_path / "out")
    report = study_report(study) | {"playing": {"count": 0, "latest": []}}
    assert report["disputed"][0]["movie"]["id"] == "043902348X"
    assert report["breakdowns"]["genre"] and report["breakdowns"]["popularity"]
    assert analyse(tmp_path / "out") == report


@pytest.mark.parametrize("name", ["labels.csv", "excel/labels.csv"])
def test_exported_labels_import_again(books, bundle, name):
    other = make_study("other", ["delta"])
    run("import_labels", "other", bundle / name)
    assert keyed_answers(other) == keyed_answers(books)


def test_a_label_file_is_answered_in_its_own_ids(books, tmp_path):
    file, header = tmp_path / "labels.csv", "participant,movie_id,candidate_id,answer\n"
    file.write_text(header + "a,007,7,yes\na,07,7,yes\n")
    assert "1 unmatched book (id 07)" in run("import_labels", "pilot", file)
    file.write_text(header + "a,007,7,yes\na,007,7,no\n")
    with pytest.raises(CommandError, match="on books 007 and 7"):
        run("import_labels", "pilot", file)


def test_a_fixed_set_is_read_and_written_in_the_owners_ids(books, admin_client):
    assert read_movie_set('007\n2, NA\nTale 9\na "b", c\nid 7 b992') == ([2, 4, 5, 6, 7, 9, 17], [])
    assert read_movie_set(write_movie_set(list(range(1, 9))))[0] == list(range(1, 9))
    with pytest.raises(InputError, match="“1” is neither an id nor a title"):
        read_movie_set("1")

    def create(**body):
        body = {"slug": "api", "models": ["alpha"], **body}
        return admin_client.post("/api/studies/", body, content_type="application/json")

    assert "no book with the id 1" in create(fixed_movies=[1]).text
    assert "Your own catalogue has none" in create(recommendations=True).text
    assert create(fixed_movies=["007", 2]).json()["fixed_movies"] == ["007", "2"]
    assert Study.objects.get(slug="api").fixed_movies == [2, 5]


def test_a_participant_gets_keys_beside_ids_and_in_their_download(books):
    player = joined(books)
    assert {(book["id"], book["key"]) for book in player.movies(shelf="random")} >= {(2, "007")}
    task = player.play(2)
    assert (task["movie"]["key"], task["movie"]["shown"]) == ("007", [["Author", "Writer 2"]])
    data = player.page("account/data/").json()
    assert {row["movie_id"] for row in data["tasks"] + data["answers"]} == {"007"}
    assert data["answers"][0]["candidate_id"] == task["cards"][0]["movie"]["key"]
    assert foreign_words(json.dumps(data)) == []


def test_croissant_loads_the_ids_as_written(bundle):
    dataset = mlcroissant.Dataset(bundle / "croissant.json")
    assert not dataset.metadata.issues.warnings
    ids = [record["movies/movie_id"] for record in dataset.records("movies")]
    assert ids[:5] == [key.encode() for key in BOOK_KEYS[:5]]
