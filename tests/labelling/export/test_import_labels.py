import re

import pandas as pd
import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labelling.errors import Conflict
from labelling.labels.importing import import_labels
from labelling.models import Batch, Label, Participant, Study, Task
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from models_catalog.errors import InputError
from models_catalog.models import Catalogue
from tests.factories import make_answers

HEADER = "participant,movie_id,candidate_id,answer"


@pytest.fixture
def file(tmp_path):
    def file(*rows, header=HEADER):
        (path := tmp_path / "answers.csv").write_text("\n".join([header, *rows]))
        return path

    return file


def answers(study):
    cards = Label.objects.given().filter(task__participant__study=study)
    rows = cards.values_list("task__participant__username", "task__movie", "candidate", "answer")
    return {row[:3]: row[3] for row in rows}


def everything():
    return [
        list(model.objects.order_by("id").values())
        for model in (Study, Participant, Task, Label, Batch)
    ]


def test_answers_are_understood_as_people_write_them(study, file):
    spellings = {
        "similar": ["Similar.", "YES", "1", "1.0", "OK"],
        "not_similar": ["not similar", "Not-Similar", "NOT_SIMILAR", "no", "0", "NOT_OK"],
        "skip": ["Skip", "don't know"],
    }
    rows = [(text, meant) for meant, texts in spellings.items() for text in texts]
    import_labels(study, file(*(f"ann,1,{n},{text}" for n, (text, _) in enumerate(rows, 2))))
    assert answers(study) == {("imported:ann", 1, n): meant for n, (_, meant) in enumerate(rows, 2)}


def test_a_pair_gets_the_ranks_of_a_dealt_one_or_none(study, file):
    Study.objects.update(fixed_movies=[1])
    study.refresh_from_db()
    pool = study.pools.of(1)
    inside, outside = min(pool.ranks), min(set(range(2, 61)) - pool.ranks.keys())
    summary = import_labels(study, file(f"a,1,{inside},yes", f"a,1,{outside},yes", "a,2,1,no"))
    cards = Label.objects.order_by("task__movie", "position").values_list("ranks", "task__depth")
    expected = [(pool.ranks[inside], 20), (bytes(3), 20), (bytes(3), 0)]
    assert [(bytes(ranks), depth) for ranks, depth in cards] == expected
    assert summary.unproposed == study_report(study)["unproposed"]["labels"] == 2


def test_the_command_reports_what_it_left_out(study, file, capsys):
    rows = ["a,1,2,yes", "a,1,2,similar", "a,1,1,yes", "a,1,999,no", "a,1,3,"]
    call_command("import_labels", "pilot", file(*rows))
    printed = capsys.readouterr().out
    assert "Imported 1 answer: 1 new" in printed
    for cause in ["no answer", "movie (id 999)", "with itself", "repeat another row"]:
        assert f"{cause}: 1." in printed


def test_a_repeat_changes_nothing_and_a_changed_answer_replaces_the_old(study, file):
    path = file("a,1,2,yes", "a,1,3,yes", "b,1,2,no")
    import_labels(study, path)
    Participant.objects.filter(username="imported:a").update(exclusion_reason="Careless")
    before = everything()
    assert import_labels(study, path).unchanged == 3
    assert everything() == before
    summary = import_labels(study, file("a,1,2,no", "a,4,5,skip", "b,1,2,no"))
    assert (summary.added, summary.changed, summary.unchanged) == (1, 1, 1)
    assert study.participants.get(username="imported:a").exclusion_reason == "Careless"
    assert (Study.objects.count(), Participant.objects.count(), Label.objects.count()) == (1, 2, 4)


KEYS = st.tuples(st.sampled_from("abc"), st.integers(1, 2), st.integers(3, 5))
FILES = st.dictionaries(KEYS, st.sampled_from(["similar", "not_similar", "skip"]), min_size=1)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FILES, min_size=2, max_size=3))
def test_a_study_holds_the_last_answer_given_for_each_pair(study, file, files):
    study.participants.all().delete()
    expected = {}
    for rows in files:
        import_labels(study, file(*(f"{p},{m},{c},{given}" for (p, m, c), given in rows.items())))
        expected |= {(f"imported:{p}", m, c): given for (p, m, c), given in rows.items()}
    assert answers(study) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a,1,2,yes", "b,1,2,no", "a,1,2,no"], "line 4: 'a' answers not_similar .* on line 2"),
        (["a,1,2,yes", "a,1,3,{maybe}"], "line 3: answer is '{maybe}'"),
        (["a,1,2,-1"], "line 2: answer is '-1'"),
        (["a,862,8844,yes"], "must be MovieLens ids"),
        (["a,1,2,"], "has no answer"),
        ([f"{'a' * 101},1,2,yes"], "longer than 100"),
        (["simulated-001,1,2,yes"], "the answer is simulated"),
        (["a,1,2,yes,true", "a,1,3,yes,false"], "line 3: 'a' is excluded here or on line 2"),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(study, file, rows, message):
    before = everything()
    with pytest.raises(InputError, match=message):
        import_labels(study, file(*rows, header=f"{HEADER},excluded"))
    assert everything() == before


def test_a_cancelled_import_shows_nothing_at_any_moment(study, file):
    def cancel(step, done=0, total=None):
        assert answers(study) == first
        if step == "Storing labels":
            raise KeyboardInterrupt

    import_labels(study, file("a,1,2,yes"))
    before, first = everything(), answers(study)
    with pytest.raises(KeyboardInterrupt):
        import_labels(study, file("a,1,2,no", "a,1,3,no", "b,1,2,no"), cancel)
    assert everything() == before


@pytest.mark.parametrize("known", [True, False])
def test_of_two_imports_at_once_the_earlier_is_refused(study, file, known):
    def overtake(step, done=0, total=None):
        if step == "Storing labels":
            import_labels(study, file("a,1,2,skip"))

    if known:
        import_labels(study, file("a,1,2,yes"))
    with pytest.raises(Conflict, match="Run it again"):
        import_labels(study, file("a,1,2,no", "b,1,2,no"), overtake)
    assert answers(study) == {("imported:a", 1, 2): "skip"}


def test_imported_people_never_merge_with_accounts(study, file, export):
    make_answers(study, "bado-ke", 1, {2: "similar"})
    import_labels(study, file("ann,1,2,no"))
    folder = export(study, ["labels"])
    labels = pd.read_csv(folder / "labels.csv")
    assert re.fullmatch("imported:[0-9a-f]{16}", alias := labels.participant[1])
    assert labels[["participant", "origin", "answer"]].values.tolist() == [
        ["bado-ke", "account", "similar"],
        [alias, "imported", "not_similar"],
    ]
    unknown = ["answered_at", "task_started_at", "task_finished", "position", "view"]
    assert labels.loc[1, unknown].isna().all() and labels.loc[0, unknown].notna().all()
    import_labels(other := create_study("other", study.builds), folder / "labels.csv")
    assert other.participants.count() == 2


@pytest.mark.parametrize("name", ["labels.csv", "excel/labels.csv"])
def test_an_export_imported_elsewhere_gives_the_same_scores(played, export, name):
    other = create_study("other", played.builds)
    summary = import_labels(other, export(played, ["labels"]) / name)
    ours, theirs = study_report(played), study_report(other)
    assert summary.excluded == 1 and theirs["excluded"] == ours["excluded"]
    for key in ("labels", "participants", "agreement", "tests", "overall"):
        assert theirs[key] == ours[key]


def test_a_studys_own_export_adds_nothing_to_it(played, file, export):
    import_labels(played, file("a,1,2,yes"))
    before = everything()
    summary = import_labels(played, export(played, ["labels"]) / "labels.csv")
    assert (summary.unchanged, summary.own) == (1, Label.objects.given().count() - 1)
    assert everything() == before


def test_simulated_and_real_answers_never_mix(played, file, export):
    real = create_study("real", played.builds)
    Study.objects.filter(slug="pilot").update(simulated=True)
    with pytest.raises(InputError, match="line 2: the answer is simulated"):
        import_labels(real, export(played, ["labels"]) / "labels.csv")
    with pytest.raises(InputError, match="line 2: the answer is not simulated"):
        import_labels(Study.objects.named("pilot"), file("a,1,2,yes"))


def test_answers_on_the_sample_stay_out_of_a_real_catalogue(played, export):
    Catalogue.objects.update(release=Catalogue.SAMPLE)
    path = export(played, ["labels"]) / "labels.csv"
    Catalogue.objects.update(release="ml-latest-small")
    with pytest.raises(InputError, match="bundled sample"):
        import_labels(create_study("other", played.builds), path)
