import json
import subprocess
import sys

import pandas as pd
import pytest

from labelling.labels.importing import import_labels
from labelling.models import Label, Task
from labelling.play.privacy import withdraw
from labelling.results.report import study_report
from labelling.studies.exclusions import exclude
from labelling.studies.life_cycle import set_status
from models_catalog.errors import InputError
from similarity_lab import analyse
from tests.factories import make_answers
from tests.players import change

NOBODY = {"playing": {"count": 0, "latest": []}}


@pytest.fixture
def eventful(played, tmp_path):
    """With one of everything that bears on a figure."""
    change(played, screening=True)
    make_answers(played, "script", 1, dict.fromkeys(range(2, 22), "similar"), seconds=1)
    (tmp_path / "a.csv").write_text("participant,movie_id,candidate_id,answer\n007,1,2,yes")
    import_labels(played, tmp_path / "a.csv")
    form = [{"question": "Easy?", "answer": 4}, {"question": "Else?", "answer": "5"}]
    played.participants.filter(username__in=["p2", "script"]).update(survey=form)
    Label.objects.filter(task=Task.objects.order_by("id")[2], position__gt=4).update(late=True)
    set_status(played, "closed")
    exclude(played, [played.participants.get(username="p5").id], "Bored")
    withdraw(played.participants.get(username="p6"))
    return played


def test_an_export_gives_every_figure_of_the_report(eventful, export, admin_client, tmp_path):
    folder, report = export(eventful), study_report(eventful) | NOBODY
    assert all(report[key]["labels"] for key in ("set_aside", "late", "excluded", "imported"))
    assert analyse(folder) == report == json.loads((folder / "report.json").read_text())
    (tmp_path / "a.zip").write_bytes(admin_client.get("/api/studies/pilot/export/").getvalue())
    assert analyse(str(tmp_path / "a.zip")) == report
    assert (~pd.read_csv(folder / "labels.csv").excluded).sum() == report["labels"]


def test_the_figures_come_from_the_labels_with_no_django(played, export):
    folder = export(played, ["card"])
    labels = (folder / "labels.csv").read_text()
    (folder / "labels.csv").write_text(labels.replace(",not_similar,", ",similar,"))
    script = f"""
import sys; sys.modules["django"] = None
from similarity_lab import analyse
print(analyse({str(folder)!r})["overall"]["precision"])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "1.0"


def test_an_empty_study_and_a_partial_bundle(study, export):
    assert analyse(export(study, ["card"])) == study_report(study)
    with pytest.raises(InputError, match=r"has no study\.json"):
        analyse(export(study, formats=["csv"]))
