import pytest
from django.utils import timezone

from labelling.models import Participant
from labelling.results.evaluation.labels import file_labels, study_labels
from models_catalog.errors import InputError
from models_catalog.models import Movie
from tests import factories
from tests.labelling.evaluation.world import run

NAMED = "participant,movie_id,candidate_id,answer"
TITLES = "title_1\tyear_1\ttitle_2\tyear_2\trating\n"


@pytest.fixture
def read(db, tmp_path):
    factories.make_movies(2)
    for id, title, year, tmdb_id in [
        (10, "The Café Murders", 1990, 5),
        (11, "Twin", 1996, 6),
        (12, "Twin", 1996, 6),
        (13, "Twin", 2005, 7),
        (14, "Moon Wars: Episode II - The Tide", 1980, None),
        (15, "Moon Wars Part II", 1999, None),
    ]:
        Movie.objects.create(id=id, title=title, year=year, tmdb_id=tmdb_id)

    def read(text):
        (tmp_path / "pairs.csv").write_text(text)
        return file_labels(tmp_path / "pairs.csv")

    return read


def pairs_of(labels):
    judged = labels.judged
    return dict(zip(zip(judged.movie, judged.candidate, strict=True), judged.similar, strict=True))


@pytest.mark.parametrize(
    ("title", "year", "id"),
    [
        ("the cafe murders", 1990, 10),
        ("café murders, the (1990)", "", 10),
        ("twin", 2005, 13),
        ("moon wars: the tide", 1980, 14),
        ("moon wars: part 2", 1999, 15),
    ],
)
def test_titles_match_however_they_are_spelt(read, title, year, id):
    assert pairs_of(read(f"{TITLES}movie 1\t1951\t{title}\t{year}\tNOT_OK")) == {(1, id): False}


@pytest.mark.parametrize(
    ("title", "year", "reason", "candidates"),
    [
        ("twin", 1996, "ambiguous", 2),
        ("the cafe murders", 1991, "unknown", 1),
        ("the cafe murders", "", "no year", 1),
        ("the cafe murder", 1990, "unknown", 0),
        ("moon wars", 1999, "unknown", 0),
        ("moon wars", 1980, "unknown", 1),
    ],
)
def test_doubtful_titles_are_listed_and_never_guessed(read, title, year, reason, candidates):
    labels = read(TITLES + f"{title}\t{year}\tmovie 1\t1951\tOK\n" * 2)
    (miss,) = labels.unmatched
    assert (len(labels.judged), labels.unmatched_rows) == (0, 2)
    assert (miss["reason"], miss["rows"], len(miss["candidates"])) == (reason, 2, candidates)


def test_ids_that_are_unknown_or_shared_are_listed(read):
    labels = read("tmdbId,similarTmdbId,label\n5,7,1\n5,6,1\n8,5,0")
    assert pairs_of(labels) == {(10, 13): True}
    assert [(miss["movie"], miss["reason"]) for miss in labels.unmatched] == [
        ("TMDb id 6", "ambiguous"),
        ("TMDb id 8", "unknown"),
    ]


def test_the_majority_decides_and_skips_blanks_and_ties_decide_nothing(read):
    rows = "1,2,yes 1,2,1.0 1,2,no 2,1,Not-Similar 1,10,skip 1,11, 1,12,ok 1,12,0 1,1,yes"
    labels = read("\n".join(["movie_id,candidate_id,answer", *rows.split()]))
    assert pairs_of(labels) == {(1, 2): True, (2, 1): False}
    assert labels.undecided == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("movie_id,candidate_id,rating\n1,2,1\n1,10,4", "line 3.*'4'"),
        ("movie_id,candidate_id,rating\n1,2,-1", "'-1'"),
        (f"{NAMED},sample_data\na,1,2,yes,true", "line 2: the answer is on the bundled sample"),
        (f"{NAMED}\na,1,2,yes\na,1,2,no", "line 3: 'a' answers not_similar .* on line 2"),
        ("movie_id,candidate_id\n1,2", "no column is named answer"),
        ("movie_id,title_2,answer\n1,Twin,1", "needs the columns"),
        ("movie_id,candidate_id,answer\n1,,1", "candidate_id is empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_participant_votes_once_on_a_pair(read):
    rows = "a,1,2,yes a,1,2,OK a,1,2, b,1,2,no c,1,2,no a,1,2,1 a,1,1,yes ,2,1,yes ,2,1,yes ,2,1,no"
    labels = read("\n".join([NAMED, *rows.split()]))
    assert pairs_of(labels) == {(1, 2): False, (2, 1): True}
    assert (labels.duplicates, labels.self_pairs) == (2, 1)


def test_names_alone_give_a_simulation_away(read):
    assert read(f"{NAMED}\nsimulated-001,1,2,yes").simulated
    assert not read(f"{NAMED}\nann,1,2,yes").simulated


def test_a_reason_alone_excludes_and_unsure_is_a_skip(read):
    labels = read(f"{NAMED},exclusion_reason\na,1,2,yes,Bot\nb,1,2,no,\nb,2,1,Don't know,")
    assert (pairs_of(labels), labels.undecided) == ({(1, 2): False}, 1)


@pytest.mark.parametrize("row", ["a,1,2,yes,true", "a,1,2,,", "a,1,999,yes,"])
def test_a_file_in_which_nothing_counts_has_no_pairs(read, row):
    with pytest.raises(InputError, match="No pair"):
        read(f"{NAMED},excluded\n{row}").require_pairs()


def test_a_study_and_its_export_count_neither_the_excluded_nor_the_withdrawn(db, tmp_path):
    study = factories.make_study(simulated=True)
    factories.make_answers(study, "kept", 1, {2: "similar", 3: "not_similar", 4: "skip"})
    for name in ("excluded", "withdrawn"):
        factories.make_answers(study, name, 1, {2: "not_similar", 5: "similar"})
    Participant.objects.filter(username="excluded").update(exclusion_reason="too fast")
    Participant.objects.filter(username="withdrawn").update(withdrawn_at=timezone.now())
    run("export", "pilot", tmp_path / "out")
    exported = (file_labels(tmp_path / "out" / name) for name in ("labels.csv", "pairs.csv"))
    for labels in (study_labels(study), *exported):
        assert pairs_of(labels) == {(1, 2): True, (1, 3): False}
        assert (labels.undecided, labels.simulated) == (1, True)
