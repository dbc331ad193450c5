import csv
import json
import re
from collections import Counter

import ir_measures
import mlcroissant
import pandas as pd
import pyarrow.parquet
import pytest
from django.utils import timezone

from labelling.models import Label, Task
from labelling.play.privacy import withdraw
from labelling.results.export import labels as label_reader
from labelling.results.export.private import private_csv
from labelling.results.export.schema import TABLES
from labelling.results.report import study_report
from labelling.studies.filling import fill_simulated_study
from models_catalog.models import Build, Movie
from models_catalog.similarity.builds import load_lists
from similarity_lab import analyse
from tests.factories import make_answers
from tests.labelling.export.conftest import files_in


def rows_of(path, encoding="utf-8"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def test_labels_hold_every_answer_once_across_batches(played, export, monkeypatch):
    monkeypatch.setattr(label_reader, "TASKS_PER_PART", 7)
    folder = export(played, ["labels"])
    columns = ["task__participant__username", "task__movie_id", "candidate_id", "answer"]
    stored = (
        Label.objects.given()
        .order_by("task__participant", "task_id", "position")
        .values_list(*columns)
    )
    for table in (
        pd.read_csv(folder / "labels.csv"),
        pd.read_csv(folder / "excel/labels.csv"),
        pd.read_json(folder / "jsonl/labels.jsonl", lines=True),
        pyarrow.parquet.read_table(folder / "parquet/labels.parquet").to_pandas(),
    ):
        assert list(table.iloc[:, :4].itertuples(index=False, name=None)) == list(stored)


def test_a_label_says_how_it_came_about(played, export):
    Task.objects.filter(movie=7).update(via="search", full_details=True)
    card = Label.objects.get(task__movie=7, candidate=8)
    labels = pd.read_csv(export(played, ["labels"]) / "labels.csv", parse_dates=["answered_at"])
    [row] = labels[labels.movie_id == 7].to_dict("records")
    assert (row["chosen_via"], row["view"], row["task_finished"]) == ("search", "full", False)
    assert (row["position"], row["depth"], row["origin"]) == (1, 20, "account")
    assert abs(row["answered_at"] - card.changed_at) <= pd.Timedelta("1ms")
    assert set(labels[labels.excluded].exclusion_reason) == {"Excluded by the experimenter"}
    ranked = labels.dropna(subset="rank_cf")
    assert len(ranked) == labels.models.str.contains(r"\bcf\b").sum() > 0
    for row in ranked.itertuples():
        assert played.pools.of(row.movie_id).ranks[row.candidate_id][0] == row.rank_cf


@pytest.mark.parametrize("document", ["data card", "manual"])
def test_the_documented_recipe_gives_the_scoreboards_numbers(
    played, export, monkeypatch, request, document
):
    folder = export(played, ["card"])
    path = (
        request.config.rootpath / "docs/export.md" if document == "manual" else folder / "README.md"
    )
    [recipe] = re.findall(r"```python\n(.*?)```", path.read_text(), re.DOTALL)
    monkeypatch.chdir(folder)
    exec(recipe, found := {})
    report = study_report(played)
    assert len(found["counted"]) == report["labels"]
    for model in report["models"]:
        name = model["name"]
        assert found["n"].loc[name].tolist() == [model["tp"], model["fp"], model["skipped"]]
        assert found["precision"][name] == pytest.approx(model["precision"])
        assert found["fdr"][name] == pytest.approx(model["fdr"])


def test_pairs_and_qrels_follow_the_majority_of_those_not_excluded(played, export):
    folder = export(played, ["pairs", "trec"])
    counted = Label.objects.given().filter(task__participant__exclusion_reason="")
    votes = Counter(counted.values_list("task__movie_id", "candidate_id", "answer"))
    pairs, expected = pd.read_csv(folder / "pairs.csv").fillna({"majority": ""}), {}
    assert len(pairs) == len({key[:2] for key in votes})
    for row in pairs.itertuples():
        pair = row.movie_id, row.candidate_id
        yes, no, skips = (votes[*pair, answer] for answer in ("similar", "not_similar", "skip"))
        assert (row.similar, row.not_similar, row.skipped) == (yes, no, skips)
        even = "tie" if yes else ""
        assert row.majority == ("similar" if yes > no else "not_similar" if no > yes else even)
        if yes != no:
            expected[pair] = int(yes > no)
    assert "tie" in set(pairs.majority)
    qrels = list(ir_measures.read_trec_qrels(str(folder / "trec/qrels.txt")))
    assert {(int(q.query_id), int(q.doc_id)): q.relevance for q in qrels} == expected

    run = ir_measures.read_trec_run(str(folder / "trec/cf.run"))
    measured = list(ir_measures.iter_calc([ir_measures.P @ 10], qrels, run))
    assert len(measured) == 8
    for movie, _, value in measured:
        best = load_lists(played.builds[0]).of(int(movie))[:10]
        assert value == pytest.approx(sum(expected.get((int(movie), c), 0) for c, _ in best) / 10)


def test_participants_are_those_who_took_part_and_did_not_withdraw(played, export):
    withdraw(played.participants.get(username="p3"))
    folder = export(played, formats=["csv"])
    people = pd.read_csv(folder / "participants.csv", index_col="participant")
    assert list(people.index) == ["p0", "p1", "p2", "p4", "p5", "p6", "p7"]
    work = ["tasks", "answers", "attention_passed", "attention_failed"]
    assert people.loc["p0", work].tolist() == [7, 55, 0, 1]
    assert b"p3" not in (folder / "labels.csv").read_bytes()


def test_movies_have_their_three_ids(played, export):
    Movie.objects.filter(id=1).update(imdb_id=114709, tmdb_id=862)
    folder = export(played, formats=["csv"])
    movies, labels = rows_of(folder / "movies.csv"), rows_of(folder / "labels.csv")
    assert [movies[0][id] for id in ("movie_id", "imdb_id", "tmdb_id")] == ["1", "tt0114709", "862"]
    named = {row[side] for row in labels for side in ("movie_id", "candidate_id")}
    assert {row["movie_id"] for row in movies} == named


@pytest.mark.parametrize(
    ("text", "in_excel"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("\t+1", "'\t+1"),
        ("a;=1+1", "a;'=1+1"),
        ("11:14", "'11:14"),
        ("007", "'007"),
        ('Amélie, "2001"\nwell-made', 'Amélie, "2001"\nwell-made'),
    ],
)
def test_text_is_exact_in_csv_and_stays_text_in_excel(played, export, text, in_excel):
    Movie.objects.filter(id=1).update(title=text)
    played.participants.filter(username="p0").update(survey=[{"question": text, "answer": text}])
    folder = export(played, ["movies", "survey"], ["csv", "excel"])
    (folder / "private.csv").write_bytes(private_csv(played))
    assert rows_of(folder / "private.csv", "utf-8-sig")[0]["text"] == in_excel
    for table, column in [("movies", "title"), ("survey", "question")]:
        assert rows_of(folder / f"{table}.csv")[0][column] == text
        assert rows_of(folder / f"excel/{table}.csv", "utf-8-sig")[0][column] == in_excel
    assert (folder / "excel/movies.csv").read_bytes().startswith(b"\xef\xbb\xbfmovie_id,")


def test_croissant_validates_and_loads_every_table(played, export):
    survey = [{"question": "Easy?", "answer": 4}, {"question": "Else?", "answer": "No"}]
    played.participants.filter(username="p0").update(survey=survey)
    folder = export(played, ["card"])
    dataset = mlcroissant.Dataset(folder / "croissant.json")
    assert not dataset.metadata.issues.errors and not dataset.metadata.issues.warnings
    records = {table: list(dataset.records(table)) for table in TABLES}
    for table in TABLES:
        assert len(records[table]) == len(rows_of(folder / f"{table}.csv")) > 0
    assert records["survey"][0]["survey/rating"] == 4
    assert {r["labels/excluded"] for r in records["labels"]} == {True, False}


def test_tmdbs_lists_are_revealed_only_on_request(played, export):
    files = files_in(export(played, ["labels", "pairs", "trec", "card"]))
    assert b"tmdb" in files["labels.csv"] and "trec/tmdb.run" not in files
    assert not any(b"rank_tmdb" in content for content in files.values())
    files = files_in(export(played, ["labels", "trec"], tmdb_lists=True))
    assert b"rank_tmdb" in files["labels.csv"] and files["trec/tmdb.run"]


def test_the_export_is_whole_after_a_purge(played, export):
    before = files_in(export(played))
    Build.objects.filter(name="tmdb").update(purged_at=timezone.now())
    after = files_in(export(type(played).objects.get(), tmdb_lists=True))
    assert after.keys() == before.keys()
    assert after["labels.csv"] == before["labels.csv"]
    assert json.loads(after["report.json"])["models"] == json.loads(before["report.json"])["models"]


def test_no_secret_and_no_plot_is_in_any_file(played, export):
    played.participants.filter(username="p7").update(
        platform_id="5f3a9c",
        password_hash="salt$hash",
        exclusion_reason="5F3A9C was too fast",
        survey=[{"question": "Else?", "answer": "My id is 5f3a9c."}],
    )
    played.participants.filter(username="p0").update(
        survey=[{"question": "Else?", "answer": "I sat beside 5f3a9c"}]
    )
    files = files_in(export(played))
    assert b"p7,Else?,,," in files["survey.csv"]
    for name, content in files.items():
        for secret in (b"5f3a9c", b"salt$hash", b"pay-me", b"what happens in"):
            assert name == "manifest.json" or secret not in content.lower(), name


def test_qrels_and_runs_name_the_same_movies(played, export):
    candidate = min(played.pools.of(20).ranks)
    make_answers(played, "p0", 20, {candidate: "skip"})
    for name, answer in [("p0", "similar"), ("p1", "not_similar")]:
        make_answers(played, name, 21, {candidate: answer})
    outside = make_answers(played, "p0", 22, {candidate: "similar"})
    played.participants.get(username="p0").tasks.filter(id=outside.id).update(depth=0)
    for path in (export(played, ["trec"]) / "trec").iterdir():
        queries = {int(line.split()[0]) for line in path.read_text().splitlines()}
        assert queries == {1, 2, 3, 4, 5, 6, 7, 11}, path.name


def test_the_recipe_and_analyse_give_a_weighted_studys_figures(study, export, monkeypatch, request):
    filled = fill_simulated_study("made-up", study.builds, participants=12, tasks=4, goal="best")
    folder, report = export(filled, ["card"]), study_report(filled)
    manual = (request.config.rootpath / "docs/export.md").read_text()
    monkeypatch.chdir(folder)
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], found := {})
    assert found["labels"].weight.nunique() > 1
    for model, again in zip(report["models"], analyse(folder)["models"], strict=True):
        assert found["precision"][model["name"]] == pytest.approx(model["precision"])
        assert found["fdr"][model["name"]] == pytest.approx(model["fdr"])
        assert again["precision_ci"] == pytest.approx(model["precision_ci"])
