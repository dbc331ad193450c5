from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from models_catalog.catalogue.facts import save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.models import Build, Movie, Source
from models_catalog.ratings import Ratings
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.dense import VectorModel
from models_catalog.similarity.encoder import Encoder
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.lists import TOP
from models_catalog.similarity.registry import DEFAULT_ENCODER
from tests.encoder import encoder_or_skip

PLOTS = [
    "Astronauts are stranded in orbit after their shuttle explodes.",
    "A baker falls for the florist next door.",
    "A lone cosmonaut drifts far from Earth in a broken rocket.",
    "Two shopkeepers slowly discover that they love each other.",
]


@pytest.fixture(scope="module")
def encoder():
    return encoder_or_skip()


@pytest.fixture
def movies(db):
    ids = range(1, len(PLOTS) + 1)
    movies = [Movie(id=id, title=f"Movie {id}") for id in ids]
    install_catalogue("made-up", movies, Ratings.from_triples(ids, ids, ids, ids))
    save_facts(Source.FILE, {id: {"plot": plot} for id, plot in enumerate(PLOTS, 1)})


@settings(max_examples=20)
@given(st.integers(1, 400), st.integers(0, 99))
def test_vector_models_list_the_best_positive_cosines(movies, seed):
    table = np.random.default_rng(seed).integers(-2, 3, (movies, 3))

    class Given(VectorModel):
        def vectors(self):
            return table

    model = Given(Corpus(lambda: [{"id": id} for id in range(len(table))], None))
    lists, expected = model.lists(), cosine_similarity(table)
    np.fill_diagonal(expected, 0)
    best = np.sort(np.pad(expected.clip(0), [(0, 0), (0, TOP)]))[:, ::-1][:, :TOP]
    assert lists.scores == pytest.approx(best, abs=1e-6)
    for other, score in lists.of(0):
        assert [score, *model.score([0], [other])] == pytest.approx(
            [expected[0, other]] * 2, abs=1e-6
        )
    assert np.isnan(model.score([0], [999])).all()


def test_plots_that_mean_the_same_are_paired_without_a_word_in_common(encoder, movies):
    call_command("build_models", "embedding")
    assert load_lists(Build.objects.get()).candidates[:, 0].tolist() == [3, 4, 1, 2]


def test_the_cosines_are_those_that_the_models_makers_publish(encoder):
    # The example and its figures are from the quickstart of Sentence Transformers.
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    cosines = cosine_similarity(encoder.encode(texts))
    assert cosines[np.triu_indices(3, 1)] == pytest.approx([0.6660, 0.1046, 0.1411], abs=1e-3)


def test_the_default_encoder_is_fetched_by_commit_and_not_by_branch(encoder, monkeypatch, tmp_path):
    from huggingface_hub import constants

    # A cache that holds the commit's files and knows no branch, with no way to ask for one.
    cached = Path(constants.HF_HUB_CACHE, f"models--{DEFAULT_ENCODER.replace('/', '--')}")
    (tmp_path / cached.name).mkdir()
    (tmp_path / cached.name / "snapshots").symlink_to(cached / "snapshots")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Encoder(DEFAULT_ENCODER).digest == encoder.digest


def test_only_new_texts_are_embedded(encoder):
    totals = []
    first = encoder.encode(PLOTS[:3])
    again = encoder.encode([*PLOTS[::-1], PLOTS[0]], lambda step, done, total: totals.append(total))
    assert totals == [1]
    assert (again[[3, 2, 1, 4]] == first[[0, 1, 2, 0]]).all()


def test_a_folder_serves_as_the_model(encoder, movies, tmp_path):
    from huggingface_hub import hf_hub_download

    with pytest.raises(CommandError, match=r"has no onnx/model\.onnx"):
        call_command("build_models", "embedding", encoder=str(tmp_path))
    (tmp_path / "tokenizer.json").symlink_to(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json"))
    (tmp_path / "model.onnx").write_text("not a model")
    with pytest.raises(CommandError, match="cannot be loaded"):
        call_command("build_models", "embedding", encoder=str(tmp_path))
    (tmp_path / "model.onnx").unlink()
    (tmp_path / "model.onnx").symlink_to(hf_hub_download(DEFAULT_ENCODER, "onnx/model.onnx"))
    call_command("build_models", "embedding", encoder=str(tmp_path))
    assert Build.objects.get().parameters == {"encoder": str(tmp_path), "sha256": encoder.digest}
