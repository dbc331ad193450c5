import csv
import io
import json

import pandas as pd
import pytest

from labelling.labels.importing import import_labels
from labelling.models import Label
from labelling.play.privacy import withdraw
from labelling.results.export.private import private_csv
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from similarity_lab import analyse
from tests.labelling.export.conftest import files_in

COMMENT, REASON, NAME = "SONA ID48213, 2001: A Space Odyssey", "Zelda cheated", "zoe@example.org"


@pytest.fixture
def wordy(played, tmp_path):
    (tmp_path / "a.csv").write_text(f"participant,movie_id,candidate_id,answer\n{NAME},1,2,yes")
    import_labels(played, tmp_path / "a.csv")
    people = played.participants
    people.filter(username="p0").update(survey=[{"question": "Else?", "answer": COMMENT}])
    people.filter(username="p7").update(exclusion_reason=REASON)
    people.filter(username__in=["p1", "p2"]).update(platform_id="2001")
    return played


def private_rows(study):
    return list(csv.reader(io.StringIO(private_csv(study).decode("utf-8-sig"))))[1:]


def test_free_text_is_only_in_the_private_download(wordy, export, admin_client):
    folder, report = export(wordy), study_report(wordy)
    pages = ["/console/studies/pilot/scoreboard/", "/api/studies/pilot/scoreboard/"]
    public = [*files_in(folder).values(), *(admin_client.get(page).content for page in pages)]
    for text in ("ID48213", REASON, NAME):
        assert not any(
            text.encode() in content for content in [*public, json.dumps(report).encode()]
        )
    assert report["survey"]["comments"] == report["repeats"]["participants"] == 1
    assert analyse(folder) == report | {"playing": {"count": 0, "latest": []}}
    alias = pd.read_csv(folder / "participants.csv").participant.iloc[-1]
    assert private_rows(wordy) == [
        ["p0", "comment", "Else?", COMMENT],
        ["p7", "exclusion_reason", "", REASON],
        [alias, "imported_name", "", f"imported:{NAME}"],
    ]
    withdraw(wordy.participants.get(username="p0"))
    assert len(private_rows(wordy)) == 2


def test_a_hidden_name_is_one_person_in_every_study(wordy, export, tmp_path):
    other = create_study("other", wordy.builds)
    import_labels(other, export(wordy, ["labels"]) / "labels.csv")
    assert import_labels(other, tmp_path / "a.csv").unchanged == 1
    assert not other.participants.filter(username="imported:p2"), "a repeat stays out"


def test_a_withdrawal_reaches_a_copy_of_a_copy(played, export, tmp_path):
    second, third = (create_study(slug, played.builds) for slug in ("second", "third"))
    import_labels(second, export(played, ["labels"]) / "labels.csv")
    import_labels(third, export(second, ["labels"], folder=tmp_path / "b") / "labels.csv")
    in_third = Label.objects.filter(task__participant__study=third)
    before = in_third.count()
    withdraw(played.participants.get(username="p3"))
    assert in_third.count() == before - 54
