import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from models_catalog.similarity.lists import TOP
from models_catalog.similarity.tfidf import TfIdf
from models_catalog.similarity.words import ProperNouns
from tests.models_catalog.similarity.reference import corpus_of, movie_id

PAPER = {"title": 0.25, "genres": 0.2, "cast": 0.2, "writers": 0.15, "directors": 0.1, "plot": 0.1}
terms = st.lists(st.sampled_from(["red", "fox", "moon", "ship", "war"]), max_size=4)


def field_score(field, first, second):
    model = TfIdf(corpus_of(movies=[{field: first}, {field: second}]))
    return model.field_scores([movie_id(0)], [movie_id(1)])[field][0]


def dense_scores(documents):
    if not any(documents):
        return np.zeros((len(documents),) * 2)
    vectors = TfidfVectorizer(analyzer=list).fit_transform(documents).toarray()
    return vectors @ vectors.T


@given(st.lists(st.fixed_dictionaries(dict.fromkeys(PAPER, terms)), min_size=1, max_size=30))
def test_scores_are_the_weighted_sum_of_scikit_learns(movies):
    texts = [{**m, "title": " ".join(m["title"]), "plot": " ".join(m["plot"])} for m in movies]
    model = TfIdf(corpus_of(movies=texts))
    fields = {field: dense_scores([movie[field] for movie in movies]) for field in PAPER}
    total = sum(PAPER[field] * scores for field, scores in fields.items())
    ids = model.corpus.movie_ids
    pairs = ids.repeat(len(ids)), np.tile(ids, len(ids))
    for field, scores in model.field_scores(*pairs).items():
        np.testing.assert_allclose(scores, fields[field].ravel(), atol=1e-11)
    total /= sum(PAPER[field] for field in PAPER if any(movie[field] for movie in movies)) or 1
    np.fill_diagonal(total, 0)
    lists = model.lists()
    for movie, row in zip(ids, total, strict=True):
        best = [at for at in np.argsort(-row.round(10), kind="stable")[:TOP] if row[at] > 0]
        assert lists.of(movie) == [(ids[at], pytest.approx(row[at], abs=1e-11)) for at in best]


def test_a_persons_name_is_one_term():
    assert field_score("cast", ["Tom Hanks"], ["Tom Cruise"]) == 0


def test_spellings_of_one_name_meet():
    first, second = ["J.J. Abrams", "Alfonso Cuarón"], ["J. J. Abrams", "alfonso cuaron"]
    assert field_score("directors", first, second) == 1


def test_titles_keep_their_names_and_lose_stop_words():
    assert field_score("title", "The Amélie", "AMELIE") == 1
    assert field_score("title", "The Fly", "The Birds") == 0


def test_plots_are_not_alike_for_sharing_a_name():
    assert field_score("plot", "Mara sails to Lisbon.", "A thief robs Mara in Lisbon.") == 0
    assert field_score("plot", "Mara robs a bank.", "Then Otto robs the bank.") == 1


@pytest.mark.parametrize(
    ("plot", "kept"),
    [
        ("A pilot meets Ana O'Neil in São Paulo.", "A pilot meets in"),
        ("Rose waits. Soldiers come!", "waits Soldiers come"),
        ("Zorblat waits.", "waits"),
        ("Marooned, she waits.", "Marooned she waits"),
        ("1999 ends", "1999 ends"),
        ("THE SOLDIERS MEET ROSE.", "THE SOLDIERS MEET"),
        ("", ""),
    ],
)
def test_proper_nouns_are_told_by_how_other_plots_write_a_word(plot, kept):
    others = ["Two soldiers meet Rose.", "He gives Rose a rose."]
    assert ProperNouns(others).remove(plot) == kept.split()
