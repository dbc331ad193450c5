import pytest
from django.core.management import CommandError
from sklearn.metrics import roc_auc_score

from models_catalog.catalogue.facts import forget_facts
from models_catalog.models import Source
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.tfidf import TfIdf
from tests import factories
from tests.encoder import encoder_or_skip
from tests.labelling.evaluation.world import IDS, evaluate, judged_pairs, run, write_pairs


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
    assert list(models) == ["tfidf", "cf-cosine", "oracle"]
    assert models["tfidf"]["auc"] == pytest.approx(roc_auc_score(list(pairs.values()), scores))
    assert [models["oracle"][key] for key in ("auc", "precision", "ndcg")] == [None, 1, 1]
    assert result["comparisons"][0]["difference_ci"][0] > 0
    assert "tfidf − cf-cosine" in run("evaluate_models", "--labels", file)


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
