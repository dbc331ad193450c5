import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError

from labelling.models import Label, Machine, Study
from labelling.play.privacy import withdraw
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from labelling.studies.exclusions import exclude
from labelling.studies.plan import change_study
from labelling.studies.preview import create_preview
from models_catalog.errors import InputError
from models_catalog.similarity.building import build_models, load_corpus
from models_catalog.similarity.tfidf import TfIdf
from tests.crowds import crowd
from tests.factories import make_answers, make_random_build
from tests.labelling.judges.conftest import run, stored


def flat(values):
    return {(movie, id): value for movie, ids in values.items() for id, value in ids.items()}


def test_an_earlier_study_gives_the_share_of_its_counted_answers(study):
    crowd(study, [0.8, 0.5, 0.2])
    exclude(study, [study.participants.get(username="person-0").id], "Bored")
    said = run("create_study", "next", "--models", "alpha,beta", "--assist", "pilot")
    later = Study.objects.get(slug="next")
    counted = Label.objects.exclude(task__participant__username="person-0")
    rows = pd.DataFrame(counted.values("task__movie", "candidate", "answer"))
    shares = (rows.answer == "similar").groupby([rows.task__movie, rows.candidate]).mean()
    pooled = {pair: p for pair, p in shares.items() if pair[1] in later.pools.of(pair[0]).ranks}
    assert flat(stored(later, "pilot")) == pytest.approx(pooled)
    assert f"the earlier study pilot, with predictions for {len(pooled)} pairs" in said
    assert study_report(later)["machines"] == [] and not create_preview(later).machines.exists()


def test_a_withdrawal_takes_back_what_came_of_it_and_lets_nothing_new_in(study):
    a, b, c = sorted(study.pools.of(1).ranks)[:3]
    leaver = make_answers(study, "leaver", 1, {a: "similar"}).participant
    make_answers(study, "stayer", 1, {a: "not_similar", b: "similar", c: "skip"})
    later = create_study("next", study.builds, assist="pilot")
    assert stored(later, "pilot") == {1: {a: 0.5, b: 1}}
    make_answers(study, "newcomer", 1, {b: "not_similar", c: "similar"})
    withdraw(leaver)
    assert stored(later, "pilot") == {1: {b: 1}}


def test_a_models_scores_keep_their_order_and_follow_the_plan(study):
    build_models(["tfidf"])
    later = create_study("next", study.builds[:2], assist="tfidf", among=5)
    change_study(later, study.builds[1:], depth=3)
    later = Study.objects.get(id=later.id)
    values = flat(stored(later, "tfidf"))
    assert values.keys() == {(m, id) for m in range(1, 6) for id in later.pools.of(m).ranks}
    scores = TfIdf(load_corpus()).score(*np.array(list(values)).T)
    assert pd.Series(values.values()).corr(pd.Series(scores), "spearman") == pytest.approx(1)
    assert 0 < min(values.values()) < max(values.values()) < 1
    change_study(later, later.builds, assist="")
    assert not later.machines.exists()


def test_a_judge_follows_the_plan_and_keeps_its_name(study, give):
    give(study, lambda movie, id, ranks: int(ranks[2] > 0))
    make_random_build("bot", 5)
    change_study(study, study.builds[:0:-1])
    assert study_report(study)["machines"][0]["precision"]["gamma"] == 1
    study = Study.objects.get(id=study.id)
    assert stored(study)[1].keys() == study.pools.of(1).ranks.keys()
    change_study(study, study.builds, assist="")
    with pytest.raises(InputError, match="the machine judge bot and the model bot"):
        change_study(study, study.builds, assist="bot")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("next", "itself"),
        ("alpha", "ambiguous"),
        ("theirs", "someone else's"),
        ("private", "someone else's"),
        ("made-up", "simulated"),
        ("tmdb", "cannot score pairs"),
    ],
)
def test_what_cannot_assist(study, experimenter, admin_user, name, cause):
    create_study("alpha", study.builds, owner=experimenter)
    create_study("theirs", study.builds, owner=admin_user)
    create_study("made-up", study.builds, owner=experimenter, simulated=True)
    make_random_build("private", 7, owner=admin_user, private=True)
    make_random_build("tmdb", 8, from_tmdb=True)
    with pytest.raises(InputError, match=cause):
        create_study("next", study.builds, owner=experimenter, assist=name)
    with pytest.raises(InputError, match=cause):
        change_study(study, study.builds, assist=name.replace("next", "pilot"))
    assert not Study.objects.filter(slug="next").exists()
    assert list(Machine.objects.values_list("name", flat=True)) == ["bot"]


def test_the_api_says_what_the_name_means(study, admin_client):
    for slug, name, kind in [("a", "pilot", "study"), ("b", "llama", "judge"), ("c", "", None)]:
        body = {"slug": slug, "models": ["alpha"], "assist": name}
        reply = admin_client.post("/api/studies/", body, content_type="application/json")
        assert reply.json()["assist_kind"] == kind


def test_a_copy_takes_no_file(study, give):
    with pytest.raises(CommandError, match="come from the earlier study"):
        give(create_study("next", study.builds, assist="pilot"), lambda *pair: 1, name="pilot")
