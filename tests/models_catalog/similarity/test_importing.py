import hashlib

import numpy as np
import pytest
from django.core.management import call_command
from django.db.models import F

from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Movie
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
    return [candidate for candidate, _ in load_lists(summary.models[0].build).of(movie)]


def test_ranks_order_a_list(upload):
    summary = upload("movie_id,candidate_id,rank", "1,5,30", "2,1,0", "1,9,4")
    assert load_lists(summary.models[0].build).of(1) == [(9, 1.0), (5, 0.5)]
    assert (summary.models[0].build.coverage, summary.models[0].build.inputs["movies"]) == (2, 60)
    assert "2 of 60 movies have a list (3%)" in str(summary)


def test_scores_order_a_list_and_ties_keep_the_files_order(upload):
    summary = upload("movie_id,candidate_id,score", "1,5,-2", "1,9,0.5", "1,3,0.5", "1,4,7")
    assert load_lists(summary.models[0].build).of(1) == [(4, 7), (9, 0.5), (3, 0.5), (5, -2)]


def test_ranks_overrule_scores(upload):
    assert candidates(upload("movie_id,candidate_id,rank,score", "1,5,2,9", "1,6,1,3"), 1) == [6, 5]


def test_a_spreadsheets_file_reads_like_a_plain_one(upload):
    summary = upload("My lists", "", "Movie ID;Candidate ID;Score", "1;5;0,25", ";;", "1;6;0,5")
    assert load_lists(summary.models[0].build).of(1) == [(6, 0.5), (5, 0.25)]


def test_lists_are_cut_only_after_unusable_rows_have_left(upload):
    listed = [900, 1, 2, 2, 901, 900, *range(3, 40)]
    rows = [f"1,{candidate},{rank}" for rank, candidate in enumerate(listed)]
    summary = upload("movie_id,candidate_id,rank", *rows, "902,1,1")
    assert candidates(summary, 1) == list(range(2, 22))
    assert summary.left_out.unknown_rows == 4
    assert (summary.left_out.duplicates, summary.left_out.self_pairs) == (1, 1)
    assert "Left out 4 pairs with an id outside the catalogue, such as 902, 900, 901" in str(
        summary
    )


LAYOUTS = {
    "in order": ["source_id,target_id", "{a},{x}", "{b},{a}", "{a},{y}", "{a},{z}"],
    "distance": ["query,neighbor,distance", "{a},{z},7", "{a},{x},0", "{a},{y},.5", "{b},{a},1"],
    "query and item": ["query_id,item_id,rank", "{a},{z},3", "{a},{x},1", "{a},{y},2", "{b},{a},1"],
    "two items": ["item_1,item_2,sim", "{a},{z},1", "{a},{x},3", "{a},{y},2", "{b},{a},1"],
    "wide": ["movie_id,rec_10,rec_1,rec_2", "{a},{z},{x},{y}", "{b},,{a},-1"],
    "wide, scored": [
        "id,top1,score1,top2,score2,top3,score3",
        "{a},{y},2,{x},3,{z},1",
        "{b},{a},1,,,,",
    ],
    "wide, numbered": ["item_id,0,1,2", "{a},{x},{y},{z}", "{b},{a},,"],
    "bars": ["item_id,similar", "{a},{x}|{y}|{z}", "{b},{a}", "{x},"],
    "json": ["id,neighbours", '{a},"[""{x}"", ""{y}"", ""{z}""]"', '{b},"[""{a}""]"', "{x},[]"],
    "python": [
        "id\trecs\tdistances",
        "{a}\t['{y}', '{x}', '{z}']\t[2, 1, 3]",
        "{b}\t('{a}',)\t(1,)",
    ],
    "json lines": [
        '{{"id": "{a}", "recs": ["{x}", "{y}", "{z}"]}}',
        '{{"id": "{b}", "recs": ["{a}"]}}',
    ],
    "numpy": ["sku,similar_ids", "{a},[ {x}  {y} {z}]", "{b},[np.str_('{a}')]"],
    "trec": [
        "{a} Q0 {z} 0 -1 run",
        "{a}\tQ0\t{x}\t0\t1e1\trun",
        "{a}  Q0 {y} 0 2 run",
        "{b} 0 {a} 0 1 run",
    ],
}
KEYS = {1: "s34", 2: "NA", 5: "043902348X", 3: "007", 9: "7"}


@pytest.fixture
def books(upload):
    Catalogue.objects.update(is_own=True, noun="book", plural="books")
    for id in range(1, 61):
        Movie.objects.filter(id=id).update(key=KEYS.get(id, f"book {id}"))


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_lists(upload, request, layout, own):
    if own:
        request.getfixturevalue("books")
    ids = dict(zip("abxyz", KEYS.values() if own else KEYS, strict=True))
    summary = upload(*(line.format(**ids) for line in LAYOUTS[layout]))
    assert [candidates(summary, movie) for movie in (1, 2, 5)] == [[5, 3, 9], [1], []]


def test_an_owner_reads_of_their_own_ids_and_noun(upload, books):
    summary = upload("book_id,similar_books", "s34,book 10|0099|s34", "007,book 11")
    assert [candidates(summary, book) for book in (1, 3)] == [[10], [11]]
    assert str(summary).startswith("Imported mine: 2 of 60 books")
    assert "such as 0099." in str(summary) and "movie" not in str(summary)
    with pytest.raises(InputError, match=r"no two books .* such as 1, 2\. .* your books"):
        upload("item_id,candidate_id", "1,2")


def test_a_distance_is_kept_as_a_negative_score(upload):
    summary = upload("movie_id,candidate_id,rank,distance", "1,5,2,0.5", "1,6,1,0.25")
    assert load_lists(summary.models[0].build).of(1) == [(6, -0.25), (5, -0.5)]


def test_each_model_in_a_file_gets_a_build(upload):
    summary = upload("model,movie_id,candidate_id", "old,1,2", "New v1.5,1,5", "old,1,3")
    lists = {m.build.name: [id for id, _ in load_lists(m.build).of(1)] for m in summary.models}
    assert lists == {"mine-new-v1-5": [5], "mine-old": [2, 3]}
    assert upload("model,movie_id,candidate_id", "old,1,2").models[0].build.name == "mine"


def test_a_shuffled_file_of_many_batches_gives_what_sorting_it_whole_does(upload):
    rows = np.random.default_rng(0).integers(1, [61, 61, 3000], (500_000, 3)).tolist()
    summary = upload("movie_id,candidate_id,score", *(f"{a},{b},{s}" for a, b, s in rows))
    expected = {movie: {} for movie in range(1, 61)}
    for movie, candidate, score in sorted(rows, key=lambda row: -row[2]):
        if movie != candidate:
            expected[movie].setdefault(candidate, score)
    lists = load_lists(summary.models[0].build)
    assert all(lists.of(movie) == list(best.items())[:20] for movie, best in expected.items())


def test_two_movies_with_one_tmdb_id_share_a_list_and_are_listed_once(upload):
    Movie.objects.filter(id=8).update(tmdb_id=1007, rating_count=5000)
    summary = upload("tmdbId,similarTmdbId,rank", "1007,1007,1", "1007,1002,2", "1001,1007,1")
    assert [candidates(summary, movie) for movie in (7, 8, 1)] == [[2], [2], [8]]


@pytest.mark.parametrize("name", ["tmdb", "tmdb-recommendations", "mine"])
def test_a_build_records_where_it_came_from(upload, name):
    text = "tmdbId,similarTmdbId,rank\n1001,1002,1"
    build = upload(text, name=name).models[0].build
    assert build.from_tmdb == (name != "mine")
    assert build.inputs["file"] == "lists.csv"
    assert build.inputs["sha256"] == hashlib.sha256(text.encode()).hexdigest()


def test_overlap_is_with_each_other_models_newest_build_on_movies_in_common(upload):
    make_build("other", {1: [2, 3]})
    make_build("other", {1: [3, 9, 8], 2: []})
    make_build("elsewhere", {50: [1]})
    make_build("mine", {1: [2]})
    summary = upload("movie_id,candidate_id,rank", "1,2,1", "1,3,2", "2,1,1")
    assert summary.models[0].overlap == {"other": 0.5}
    assert "other 50.0%" in str(summary)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["movie_id,title", "1,Heat"], "needs the columns .* The header has: movie_id, title"),
        (["1,2,1", "1,3,2"], "no header row"),
        (["movie_id,recs,scores", "1,2|3,0.5"], "line 2: scores and recs differ in length"),
        (["movie_id,recs,scores", "1,2|3,0.5|high"], "line 2: scores holds 'high'"),
        (["movie_id,recs", '1,"[(2, 0.5), (3, 1)]"'], "line 2: a list holds more than ids"),
        (["movie_id,rec_1,score_1,rec_2,score_2", "1,2,0.5,3,"], "line 2: 3 has no score"),
        (["movie_id,1,2", "1,1,0.5", "2,0.5,1"], "does not show what its columns 1 to 2 hold"),
        (["1 Q0 2 1 0.5 run", "1 Q0 3 2"], "line 2: a run's lines read"),
        (["model,movie_id,candidate_id", "a,1,2", "b,1,900"], "'b' in .* pairs no two movies"),
        (["model,movie_id,candidate_id", "a,1,2", "A,1,3"], "holds the models 'A', 'a'"),
        (["model,movie_id,candidate_id", "a,1,2", f"{'b' * 50},1,3"], "cannot name a model"),
        (["model,movie_id,candidate_id", *(f"m{n},1,2" for n in range(21))], "over 20 models"),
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
