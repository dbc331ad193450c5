import json

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from labelling.labels.loading import load_labels
from labelling.models import Label, Machine
from labelling.results.report import study_report
from labelling.studies.life_cycle import set_status
from models_catalog.jobs.running import run_waiting_jobs
from similarity_lab import analyse
from tests.crowds import crowd
from tests.factories import make_answers
from tests.labelling.judges.conftest import run, stored
from tests.players import joined


def favours_gamma(movie, id, ranks):
    return "similar" if ranks[2] else "not similar"


def test_the_pairs_to_judge_are_whole_blind_pools_and_come_back(study, tmp_path):
    run("export", "pilot", tmp_path, "--to-judge", "--movies", 2)
    pairs = pd.read_csv(path := tmp_path / "to-judge.csv")
    first = pairs[pairs.movie_id == 1].candidate_id.tolist()
    assert list(pairs.movie_id.unique()) == [1, 2] and pairs.movie_title[0] == "Movie 1"
    assert sorted(first) == sorted(study.pools.of(1).ranks) != first
    assert first != list(study.pools.of(1).ranks)
    pairs.assign(probability=pairs.candidate_id / 100).to_csv(path, index=False)
    with pytest.raises(CommandError, match="File exists"):
        run("export", "pilot", tmp_path, "--to-judge")
    assert f"{len(pairs)} predictions" in run("import_labels", "pilot", path, "--machine", "bot")
    assert stored(study)[1] == {id: id / 100 for id in first}
    study.refresh_from_db()
    assert not study.participants.exists() and not study.plan_fixed_at


def test_an_assisted_study_is_sharper_and_its_bundle_gives_the_same_report(study, give, tmp_path):
    def truth(movie, id, ranks=None):
        return int((movie + id) % 3 > 0)

    give(study, lambda *pair: 0.1 + 0.7 * truth(*pair) + pair[1] / 700, range(1, 8))
    crowd(study, [0.5] * 3)
    for label in Label.objects.select_related("task"):
        label.answer = (
            "similar" if truth(label.task.movie_id, label.candidate_id) else "not_similar"
        )
        label.save()
    report = json.loads(run("report", "pilot", "--json"))
    run("export", "pilot", tmp_path / "out", "--only", "card")
    assert analyse(tmp_path / "out") == report | {"playing": {"count": 0, "latest": []}}
    assert report["assist"]["predicted"] == 7 / 8 and report["assist"]["strength"] > 1
    assert report["participants"] == 8 and report["machines"][0]["agreement"] == 1
    Machine.objects.all().delete()

    true = {
        name: sum(truth(movie, id) for movie in range(1, 9) for id, _ in lists.of(movie)) / 160
        for name, lists in study.pools.lists.items()
    }

    def error(report):
        return sum(abs(model["precision"] - true[model["name"]]) for model in report["models"])

    assert error(report) < error(study_report(study)) / 2


def test_a_file_cannot_assist_on_a_movie_that_was_dealt(study, give):
    crowd(study, [0.7, 0.5, 0.3])
    joined(study).start(9)
    before = study_report(study)["models"]
    liked = set(Label.objects.filter(answer="similar").values_list("task__movie", "candidate"))
    said = give(study, lambda movie, id, ranks: int((movie, id) in liked), range(1, 11))
    assert "shown only" in said and study_report(study)["models"] == before
    for movie in (9, 10):
        make_answers(study, "late", movie, {min(study.pools.of(movie).ranks): "similar"})
    table = load_labels(study)
    assert table.tasks.movie[table.labels.task[table.labels.prediction >= 0]].tolist() == [10]


def test_only_an_assistant_is_fixed_with_the_plan(study, give):
    for name in ("bot", "other"):
        give(study, lambda *pair: 0.2, name=name)
    give(study, lambda *pair: 0.4)
    joined(study)
    assert "Imported 0 predictions" in give(study, lambda *pair: 0.4)
    with pytest.raises(CommandError, match="plan is fixed"):
        give(study, lambda *pair: 0.6, range(1, 20))
    give(study, lambda *pair: 0.6, name="other")
    assert len(stored(study)) == 8 and set(stored(study)[1].values()) == {0.4}
    assert set(stored(study, "other")[1].values()) == {0.6}


def test_after_the_conclusion_a_judge_is_only_shown(study, give, admin_client):
    crowd(study, [0.9, 0.5, 0.1])
    set_status(study, "closed")
    before = study_report(study)
    assert "has concluded" in give(study, favours_gamma)
    report = study_report(study)
    assert report | {"machines": []} == before
    assert report["machines"][0]["precision"]["gamma"] == 1
    for page in ("/console/studies/pilot/scoreboard/", "/api/studies/pilot/export/report.html"):
        text = admin_client.get(page).getvalue().decode()
        assert "ranks gamma, then" in text and "Model-labelled" in text and "Two people" in text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("movie_id,candidate_id,answer\n1,{id},80", "line 2.*no probability"),
        ("movie_id,candidate_id,answer\n1,{id},inf", "no probability"),
        ("movie_id,candidate_id,answer\n1,{id},maybe", "maybe"),
        ("movie_id,candidate_id,answer\n1,{id},yes\n1,{id},0.2", "line 3.*another answer"),
        ("movie_id,candidate_id,answer\n1,{id},", "no answer"),
        ("movie_id,candidate_id,answer\n1,1,yes", "no answer"),
        ("movie_id,candidate_id,answer,simulated\n1,{id},yes,true", "simulated"),
        ("movie_id,candidate_id\n1,{id}", "answer or probability"),
    ],
)
def test_a_bad_file_changes_nothing(study, tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text.format(id=min(study.pools.of(1).ranks)))
    with pytest.raises(CommandError, match=cause):
        run("import_labels", "pilot", tmp_path / "a.csv", "--machine", "new")
    assert not study.machines.filter(name="new").exists()


def test_the_console_gives_the_pairs_and_takes_them_back(study, client, experimenter):
    client.force_login(experimenter)
    assert "still to come" in client.get("/console/studies/pilot/").text
    assert client.get("/api/studies/pilot/to-judge.csv?movies=0").status_code == 400
    assert b"\n60," in client.get("/api/studies/pilot/to-judge.csv?movies=").content
    pairs = client.get("/api/studies/pilot/to-judge.csv?movies=1").content
    file = SimpleUploadedFile("bot.csv", pairs.replace(b",\n", b",similar\n"))
    client.post("/console/studies/pilot/judges/import/", {"machine": "bot", "file": file})
    run_waiting_jobs()
    assert stored(study) == {1: dict.fromkeys(study.pools.of(1).ranks, 1)}
