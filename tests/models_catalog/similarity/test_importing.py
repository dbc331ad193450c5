import hashlib

import pytest
from django.core.management import call_command
from django.db.models import F

from models_catalog.errors import InputError
from models_catalog.models import Build, Movie
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.importing import import_model
from tests.factories import make_build, make_movies


@pytest.fixture
def upload(db, tmp_path):
    make_movies()
    Movie.objects.update(tmdb_id=F("id") + 1000)

    def upload(*lines, name="mine"):
        (tmp_path / "lists.csv").write_text("\n".join(lines))
        return import_model(name, tmp_path / "lists.csv")

    return upload


def candidates(summary, movie):
    return [candidate for candidate, _ in load_lists(summary.build).of(movie)]


def test_ranks_order_a_list(upload):
    summary = upload("movie_id,candidate_id,rank", "1,5,30", "2,1,0", "1,9,4")
    assert load_lists(summary.build).of(1) == [(9, 1.0), (5, 0.5)]
    assert (summary.build.coverage, summary.coverage) == (2, 2 / 60)


def test_scores_order_a_list_and_ties_keep_the_files_order(upload):
    summary = upload("movie_id,candidate_id,score", "1,5,-2", "1,9,0.5", "1,3,0.5", "1,4,7")
    assert load_lists(summary.build).of(1) == [(4, 7), (9, 0.5), (3, 0.5), (5, -2)]


def test_ranks_overrule_scores(upload):
    assert candidates(upload("movie_id,candidate_id,rank,score", "1,5,2,9", "1,6,1,3"), 1) == [6, 5]


def test_a_spreadsheets_file_reads_like_a_plain_one(upload):
    summary = upload("My lists", "", "Movie ID;Candidate ID;Score", "1;5;0,25", ";;", "1;6;0,5")
    assert load_lists(summary.build).of(1) == [(6, 0.5), (5, 0.25)]


def test_lists_are_cut_only_after_unusable_rows_have_left(upload):
    listed = [900, 1, 2, 2, 901, 900, *range(3, 40)]
    rows = [f"1,{candidate},{rank}" for rank, candidate in enumerate(listed)]
    summary = upload("movie_id,candidate_id,rank", *rows, "902,1,1")
    assert candidates(summary, 1) == list(range(2, 22))
    assert (summary.unknown_ids, summary.unknown_rows) == ([900, 901, 902], 4)
    assert (summary.duplicates, summary.self_pairs) == (1, 1)
    assert "Left out 4 rows" in str(summary)


def test_two_movies_with_one_tmdb_id_share_a_list_and_are_listed_once(upload):
    Movie.objects.filter(id=8).update(tmdb_id=1007, rating_count=5000)
    summary = upload("tmdbId,similarTmdbId,rank", "1007,1007,1", "1007,1002,2", "1001,1007,1")
    assert [candidates(summary, movie) for movie in (7, 8, 1)] == [[2], [2], [8]]


@pytest.mark.parametrize("name", ["tmdb", "tmdb-recommendations", "mine"])
def test_a_build_records_where_it_came_from(upload, name):
    text = "tmdbId,similarTmdbId,rank\n1001,1002,1"
    build = upload(text, name=name).build
    assert build.from_tmdb == (name != "mine")
    assert build.inputs["file"] == "lists.csv"
    assert build.inputs["sha256"] == hashlib.sha256(text.encode()).hexdigest()


def test_overlap_is_with_each_other_models_newest_build_on_movies_in_common(upload):
    make_build("other", {1: [2, 3]})
    make_build("other", {1: [3, 9, 8], 2: []})
    make_build("elsewhere", {50: [1]})
    make_build("mine", {1: [2]})
    summary = upload("movie_id,candidate_id,rank", "1,2,1", "1,3,2", "2,1,1")
    assert summary.overlap == {"other": 0.5}
    assert "other 50.0%" in str(summary)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["movie_id,candidate_id", "1,2"], "a rank or a score"),
        (["movie_id,similarTmdbId,rank", "1,1002,1"], "needs the columns"),
        (["movie_id,candidate_id,rank", "1,2,1", "1,,2"], "line 3: candidate_id is empty"),
        (["movie_id,candidate_id,score", "1,2,high"], "line 2: score is 'high'"),
        (["movie_id,candidate_id,rank", "1001,1002,1"], "pairs no two movies"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(upload, lines, cause):
    with pytest.raises(InputError, match=cause):
        upload(*lines)
    assert not Build.objects.exists()


@pytest.mark.parametrize("name", ["", "my model", "a,b", "TMDB", "x" * 51, "mine\n", "cf-cosine"])
def test_a_name_must_be_a_slug_of_its_own(upload, name):
    with pytest.raises(InputError, match="name"):
        upload("movie_id,candidate_id,rank", "1,2,1", name=name)


def test_the_command_imports_tmdbs_real_lists(db, shared_data, capsys):
    call_command("import_movielens", str(shared_data / "ml-latest-small"))
    call_command("import_model", "tmdb", str(shared_data / "tmdb-similar.csv"))
    assert "Imported tmdb: 3,572 of 9,742 movies" in capsys.readouterr().out
