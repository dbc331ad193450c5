from uuid import uuid4

import numpy as np
import pytest
from django.core.management import CommandError
from scipy.stats import t
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity

from labelling.models import Bench, Label
from models_catalog.catalogue.facts import forget_facts
from models_catalog.models import Catalogue, Source
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.tfidf import TfIdf
from tests import factories
from tests.encoder import encoder_or_skip
from tests.labelling.evaluation.world import (
    IDS,
    answer_all,
    evaluate,
    judged_pairs,
    run,
    write_pairs,
)

PAGE = "/console/studies/pilot/evaluation/"


@pytest.fixture
def file(world, tmp_path):
    return write_pairs(tmp_path / "pairs.csv", judged_pairs())


def test_computed_models_get_an_auc_and_uploaded_ones_only_list_figures(file, tmp_path):
    run("build_models", "tfidf", "cf-cosine")
    rows = [f"{a},{b},1" for a in IDS for b in IDS if a != b and (a - b) % 4 == 0]
    (tmp_path / "lists.csv").write_text("\n".join(["movie_id,candidate_id,score", *rows]))
    run("import_model", "oracle", tmp_path / "lists.csv")
    result, models = evaluate("--labels", file)

    pairs = judged_pairs()
    scores = TfIdf(load_corpus()).score(*zip(*pairs, strict=True))
    assert (result["pairs"], result["unmatched"]) == (len(pairs), [])
    assert list(models) == ["cf-cosine", "oracle", "tfidf"]
    assert models["tfidf"]["auc"] == pytest.approx(roc_auc_score(list(pairs.values()), scores))
    assert [models["oracle"][key] for key in ("auc", "precision", "ndcg")] == [None, 1, 1]
    assert result["comparisons"][0]["difference_ci"][0] > 0
    assert "tfidf − cf-cosine" in run("evaluate_models", "--labels", file)


def test_imported_vectors_get_an_auc_that_outlasts_a_change_of_the_catalogue(file, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(79, 4)) + 2 * np.eye(4)[np.arange(1, 80) % 4]
    np.savez(tmp_path / "vectors.npz", ids=IDS[:-1], vectors=vectors)
    run("import_model", "mine", tmp_path / "vectors.npz")
    Catalogue.objects.update(revision=uuid4())
    mine = evaluate("--labels", file)[1]["mine"]

    pairs, cosines = judged_pairs(), cosine_similarity(vectors)
    scores = [-2 if 80 in pair else cosines[pair[0] - 1, pair[1] - 1] for pair in pairs]
    assert mine["auc"] == pytest.approx(roc_auc_score(list(pairs.values()), scores), abs=1e-4)
    assert mine["scored_share"] == pytest.approx(np.mean([80 not in pair for pair in pairs]))
    assert not mine["note"]


@pytest.fixture
def pilot(world, experimenter):
    """`good` and `poor` are judged whole. `junk` has two of `good`'s picks and 18 unjudged ones."""
    rng, movies = np.random.default_rng(0), range(1, 21)
    study = factories.make_study(models=["good", "poor"], owner=experimenter)
    factories.make_build("good", dict.fromkeys(movies, range(21, 41)))
    factories.make_build("poor", dict.fromkeys(movies, range(41, 61)))
    junk = {m: [21, 22, *rng.permutation(range(61, 81))[:18]] for m in movies}
    factories.make_build("junk", junk)
    # 13 or 15 of good's 20 are similar, and 3 or 5 of poor's.
    similar = {m: [*range(21, 34 + m % 2 * 2), *range(41, 46 - m % 2 * 2)] for m in movies}
    answer_all(study, {(m, c): c in similar[m] for m in movies for c in range(21, 61)})
    return study


def test_junk_judged_only_on_its_good_picks_beats_nothing(pilot):
    result, models = evaluate("--study", "pilot", "--models", "poor,junk,good")
    assert [models[name]["precision"] for name in models] == pytest.approx([0.7, 1, 0.2])
    assert models["junk"]["precision_bounds"] == pytest.approx([0.1, 1])
    gains = 1 / np.log2(np.arange(18) + 2)
    assert models["junk"]["ndcg_bounds"] == pytest.approx([gains[:2].sum() / gains.sum(), 1])
    assert models["good"]["precision_bounds"] == pytest.approx([0.7, 0.7])
    assert models["good"]["ndcg_bounds"] == pytest.approx([models["good"]["ndcg"]] * 2)
    good_junk, good_poor, junk_poor = result["precision_comparisons"]
    assert good_junk["difference_bounds"] == pytest.approx([-0.3, 0.6])
    assert [pair["winner"] for pair in (good_junk, good_poor, junk_poor)] == [None, "good", None]
    reach = t.ppf(1 - 0.025 / 3, 19) * 0.1 / 19**0.5
    assert good_poor["corrected_ci"] == pytest.approx([0.5 - reach, 0.5 + reach])

    text = run("evaluate_models", "--study", "pilot")
    assert "good beats poor, with 2 comparisons undecided." in text
    assert "create_study NEW --like pilot --add junk\n" in text
    text = run("evaluate_models", "--study", "pilot", "--models", "junk,good")
    assert "do not show that any model" in text and "beats" not in text


def test_a_model_whose_best_case_loses_is_beaten_and_needs_no_study(pilot):
    factories.make_build("bad", dict.fromkeys(range(1, 21), range(46, 66)))
    text = run("evaluate_models", "--study", "pilot", "--models", "bad,good")
    assert "good beats bad." in text and "create_study" not in text


def test_a_studys_own_models_are_left_to_its_scoreboard(study):
    factories.make_answers(study, "someone", 1, {2: "similar"})
    text = run("evaluate_models", "--study", "pilot")
    assert "on its scoreboard" in text and "create_study" not in text


def test_the_highest_auc_is_corrected_for_every_pair_of_models(world, tmp_path):
    rng = np.random.default_rng(0)
    # Two pairs of each answer for every movie, so that there are exactly 30 clusters.
    pairs = {(m, c): n < 2 for m in IDS[:30] for n, c in enumerate(rng.permutation(IDS[30:])[:4])}
    run("build_models", "tfidf", "cf-cosine", "cf-pearson")
    result, models = evaluate("--labels", write_pairs(tmp_path / "pairs.csv", pairs))
    best = max(models, key=lambda name: models[name]["auc"])
    assert [(pair["a"], pair["winner"]) for pair in result["comparisons"]] == [(best, None)] * 2
    for pair in result["comparisons"]:
        widening = np.ptp(pair["corrected_ci"]) / np.ptp(pair["difference_ci"])
        assert widening == pytest.approx(t.ppf(1 - 0.025 / 3, 29) / t.ppf(0.975, 29))


@pytest.fixture
def bench(pilot, client):
    client.force_login(pilot.owner)
    run("build_models", "tfidf", "cf-cosine")
    result = evaluate("--study", "pilot")[0]
    return Bench.objects.create(owner=pilot.owner, study=pilot, evaluation=result)


def test_the_page_links_to_the_study_that_would_decide(bench, client):
    page = client.get(PAGE).text
    assert "?like=pilot&amp;add=cf-cosine&amp;add=junk&amp;add=tfidf" in page
    assert "create_study" not in page and "out of date" not in page


def test_the_page_notices_other_answers_with_the_same_counts(bench, client):
    Label.objects.filter(candidate_id=21).update(answer="not_similar")
    Label.objects.filter(candidate_id=60).update(answer="similar")
    assert "answers have changed" in client.get(PAGE).text


def test_the_page_notices_a_newer_build(bench, client):
    factories.make_build("junk", {1: [2]})
    page = client.get(PAGE).text
    assert "a newer build of junk." in page and "answers have changed" not in page


def test_a_result_stored_without_bounds_still_opens(bench, client, pilot):
    result = bench.evaluation
    del result["precision_comparisons"], result["labels_digest"]
    for model in result["models"]:
        del model["precision_bounds"], model["ndcg_bounds"]
    for pair in result["comparisons"]:
        del pair["corrected_ci"], pair["winner"]
    result["models"].reverse()
    bench.save()
    page = client.get(PAGE).text
    assert "stored without bounds" in page and "answers have changed" not in page
    assert f"{result['models'][0]['auc']:.3f}" in page
    assert page.index(">good<") < page.index(">junk<") < page.index(">poor<")
    factories.make_answers(pilot, "another", 1, {70: "similar"})
    assert "answers have changed" in client.get(PAGE).text


def test_a_build_older_than_the_catalogue_says_so(file):
    run("build_models", "tfidf")
    assert evaluate("--labels", file)[1]["tfidf"]["note"] == ""
    forget_facts(Source.FILE)
    assert "catalogue has changed" in evaluate("--labels", file)[1]["tfidf"]["note"]


def test_repeats_and_self_pairs_are_reported(world, tmp_path):
    rows = ["participant,movie_id,candidate_id,answer", *["a,1,5,yes"] * 3, "a,1,1,yes"]
    (file := tmp_path / "pairs.csv").write_text("\n".join(rows))
    run("build_models", "tfidf")
    result, text = evaluate("--labels", file)[0], run("evaluate_models", "--labels", file)
    assert (result["duplicates"], result["self_pairs"]) == (2, 1)
    assert "2 rows repeating" in text and "1 row pairing a movie with itself" in text


def test_one_answer_gives_figures_without_intervals(study):
    factories.make_build("short", {1: [2, 3]})
    factories.make_answers(study, "someone", 1, {2: "similar"})
    short = evaluate("--study", "pilot", "--models", "short")[1]["short"]
    assert (short["precision"], short["precision_ci"], short["judged_share"]) == (1, None, 0.5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--labels FILE or --study SLUG"),
        (["--study", "pilot"], "No pair in study pilot"),
        (["--study", "other"], "no study named"),
        (["--study", "pilot", "--models", "learned"], "build_models learned"),
        (["--labels", "nowhere.csv"], "nowhere.csv"),
    ],
)
def test_bad_input_names_the_cause(study, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("evaluate_models", *arguments)


def test_the_crowds_file_loads_as_it_is(db, shared_data):
    run("import_movielens", shared_data / "ml-latest-small")
    run("import_metadata", shared_data / "metadata.csv")
    run("build_models", "tfidf")
    result, models = evaluate("--labels", shared_data / "more-like-this" / "ratings.tsv")
    assert result["pairs"] + result["unmatched_rows"] == 986
    assert result["pairs"] > 600
    assert 0.73 < models["tfidf"]["auc"] < 0.8


def test_learned_leads_tfidf_by_four_points_on_the_crowds_pairs(db, shared_data):
    encoder_or_skip()
    file = shared_data / "more-like-this" / "ratings.tsv"
    run("import_movielens", shared_data / "ml-latest-small")
    run("import_metadata", shared_data / "metadata.csv")
    run("build_models", "tfidf", "learned", "--labels", file)
    result, models = evaluate("--labels", file)
    assert result["pairs"] > 600
    assert models["learned"]["auc"] - models["tfidf"]["auc"] >= 0.04
