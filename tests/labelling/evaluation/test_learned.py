import numpy as np
import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from labelling.models import Study
from labelling.results.evaluation import evaluating
from labelling.results.evaluation.labels import file_labels
from labelling.studies.creating import create_study
from labelling.studies.preview import create_preview
from models_catalog.catalogue.facts import forget_facts, save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.models import Build, Movie, Source
from models_catalog.ratings import Ratings
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.learned.fitting import PENALTY, Fit, fold_of, training_rows
from models_catalog.similarity.plugins import check_lists
from tests import factories
from tests.encoder import encoder_or_skip
from tests.labelling.evaluation.world import (
    IDS,
    answer_all,
    director,
    directors,
    evaluate,
    judged_pairs,
    run,
    without_encoder,
    write_pairs,
)


@pytest.fixture
def file(world, tmp_path):
    return write_pairs(tmp_path / "pairs.csv", judged_pairs())


def train(*arguments):
    printed = run("build_models", "learned", "--no-embedding", *arguments)
    return Build.objects.latest("id"), printed


def test_the_fit_is_scikit_learns_until_a_likeness_would_count_against_a_pair():
    rng = np.random.default_rng(0)
    signals = rng.normal(3, [1, 2, 0.5], (500, 3))
    similar = signals @ [1, 0.3, -2] + rng.logistic(size=500) > -2
    standard = (signals - signals.mean(axis=0)) / signals.std(axis=0)
    expected = LogisticRegression(C=1 / PENALTY, tol=1e-8).fit(standard, similar)
    free = Fit.to(signals, similar, np.array([False, False, True]), 0.05)
    assert free.probabilities(signals) == pytest.approx(
        expected.predict_proba(standard)[:, 1], abs=1e-3
    )
    assert Fit.to(signals, similar, np.zeros(3, bool), 0.05).weights[2] == 0


@given(st.lists(st.tuples(*[st.integers(0, 2**31 - 1)] * 2), min_size=1), st.integers(0, 9))
def test_a_movies_fold_trains_on_none_of_its_pairs_nor_their_mirrors(pairs, seed):
    first, second = np.array(pairs + [(b, a) for a, b in pairs]).T
    folds = training_rows(first, second, seed)
    for movie, fold in zip(first, fold_of(first, seed), strict=True):
        assert not folds[fold][(first == movie) | (second == movie)].any()
    assert all((rows[: len(pairs)] == rows[len(pairs) :]).all() for rows in folds)


def test_it_finds_what_the_labels_reward_and_enters_a_study(file):
    run("build_models", "tfidf")
    build, printed = train("--labels", file)
    training, lists = build.inputs["training"], load_lists(build)
    check_lists("learned", lists, load_corpus().movie_ids)
    assert all(director(id) == director(other) for id in IDS for other, _ in lists.of(id)[:5])
    assert max(training["signals"], key=training["signals"].get) == "directors"
    assert training["field_weights"]["directors"] > 0.8
    assert training["field_weights"]["plot"] is None
    assert "embedding" not in printed

    models = evaluate("--labels", file)[1]
    assert models["learned"]["auc"] == pytest.approx(training["auc"])
    assert models["learned"]["auc"] > 0.99 > models["tfidf"]["auc"]
    assert "80 of 80 movies" in run("create_study", "next", "--models", "learned,tfidf")


@pytest.mark.parametrize("arrival", ["file", "mirrored file", "study"])
def test_no_label_of_a_movie_reaches_its_scores_or_its_list(world, tmp_path, arrival):
    """Turning every label of movie 1 around changes the build, but not how movie 1 is judged."""
    own = {(1, other): director(other) == 1 for other in IDS[1:]}
    pairs = {**judged_pairs(60), **own}
    if arrival == "mirrored file":
        pairs = {(b, a): yes for (a, b), yes in pairs.items()}
    turned = {pair: yes != (1 in pair) for pair, yes in pairs.items()}
    test = file_labels(write_pairs(tmp_path / "test.csv", own))
    builds, outputs = [], []
    for number, training in enumerate([pairs, turned]):
        if arrival == "study":
            answer_all(factories.make_study(f"study-{number}"), training)
            build, _ = train("--study", f"study-{number}")
        else:
            build, _ = train("--labels", write_pairs(tmp_path / "training.csv", training))
        builds.append(build)
        outputs.append(evaluating.model_output(build, test.judged, load_corpus()))

    assert load_lists(builds[0]).of(1) != load_lists(builds[1]).of(1)
    assert outputs[0].scores.tolist() == outputs[1].scores.tolist()
    assert outputs[0].lists.of(1) == outputs[1].lists.of(1) != []
    first, second = (evaluating.evaluate_models(test, [build])["models"][0] for build in builds)
    assert first == {**second, "built_at": first["built_at"]}


def test_when_it_cannot_be_cross_validated_its_stored_lists_are_not_scored_instead(file):
    build, _ = train("--labels", file)
    build.parameters["embedding"] = {"encoder": str(file.parent), "sha256": ""}
    build.save()
    learned = evaluate("--labels", file)[1]["learned"]
    assert (learned["auc"], learned["precision"], learned["ndcg"]) == (None, None, None)
    assert "cannot be scored" in learned["note"]


def test_it_uses_the_embedding_where_it_can(file):
    encoder_or_skip()
    run("build_models", "learned", "--labels", file)
    training = Build.objects.get().inputs["training"]
    assert "embedding" in training["signals"]
    assert evaluate("--labels", file)[1]["learned"]["auc"] == pytest.approx(training["auc"])


def test_it_trains_without_an_encoder_that_is_gone_and_says_so(file, tmp_path):
    without_encoder(tmp_path)
    assert "Trained without the embedding" in run("build_models", "learned", "--labels", file)


def test_facts_from_tmdb_are_used_only_with_leave(file):
    forget_facts(Source.FILE)
    without, _ = train("--labels", file)
    save_facts(Source.TMDB, directors())
    build, printed = train("--labels", file)
    assert build.parameters == without.parameters
    assert "TMDb's facts on 80 movies" in printed
    assert evaluate("--labels", file)[1]["learned"]["auc"] == without.inputs["training"]["auc"]
    assert "directors" in train("--labels", file, "--with-tmdb")[0].inputs["training"]["signals"]
    save_facts(Source.OMDB, directors())
    assert "directors" in train("--labels", file)[0].inputs["training"]["signals"]


def test_pairs_that_only_tmdb_proposed_are_used_only_with_leave(world, tmp_path):
    tmdb = factories.make_build("tmdb", dict.fromkeys(range(1, 9), range(20, 32)), from_tmdb=True)
    ours = factories.make_build("ours", dict.fromkeys(range(1, 9), range(28, 40)))
    study = create_study("pilot", [tmdb, ours])
    answer_all(study, {(a, b): (a - b) % 4 == 0 for a in range(1, 9) for b in range(20, 40)})
    run("export", "pilot", tmp_path / "out")
    for source in (["--study", "pilot"], ["--labels", tmp_path / "out" / "labels.csv"]):
        assert train(*source)[0].inputs["training"]["pairs"] == 8 * 12
    assert train("--study", "pilot", "--with-tmdb")[0].inputs["training"]["pairs"] == 8 * 20


def test_a_model_of_simulated_answers_enters_no_real_study(world):
    study = factories.make_study(simulated=True)
    answer_all(study, judged_pairs())
    build, _ = train("--study", "pilot")
    assert build.name == "learned-simulated"
    with pytest.raises(CommandError, match="simulated answers"):
        run("create_study", "real", "--models", build.name)
    assert create_preview(create_study("unreal", [build], simulated=True)).builds == [build]
    assert not Study.objects.filter(slug="real").exists()


def test_it_trains_on_a_catalogue_of_bare_titles(db, tmp_path):
    movies = [Movie(id=id, title=f"Film {id}") for id in IDS]
    install_catalogue("bare", movies, Ratings.from_triples([1], [1], [3], IDS))
    build, _ = train("--labels", write_pairs(tmp_path / "pairs.csv", judged_pairs()))
    assert build.coverage == len(IDS)
    assert not {"genres", "year", "cf-cosine"} & set(build.inputs["training"]["signals"])


def test_too_few_labels_build_nothing(world, tmp_path):
    with pytest.raises(CommandError, match="too few pairs in few"):
        train("--labels", write_pairs(tmp_path / "few.csv", judged_pairs(12)))
    with pytest.raises(CommandError, match="Only learned"):
        run("build_models", "tfidf", "--labels", tmp_path / "few.csv")
    with pytest.raises(CommandError, match="Choose another name"):
        run("import_model", "learned", tmp_path / "few.csv")
    assert not Build.objects.exists()
