import pytest

from models_catalog.catalogue import facts
from models_catalog.catalogue.facts import forget_facts, save_facts
from models_catalog.catalogue.metadata import import_metadata
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie, MovieFacts, Source
from tests.models_catalog.catalogue.releases import write_release


@pytest.fixture(autouse=True)
def catalogue(db, tmp_path):
    import_movielens(write_release(tmp_path / "tiny"))


@pytest.fixture
def bring(tmp_path):
    def bring(text):
        (tmp_path / "metadata.csv").write_text(text, "utf-8")
        return import_metadata(tmp_path / "metadata.csv")

    return bring


def values(id, *fields):
    return Movie.objects.values_list(*fields).get(id=id)


def test_a_second_file_adds_to_the_first_by_any_id(bring):
    bring("movieId,plot,cast,runtime\n1,Boats.,A B|C D,90\n")
    bring('imdbId,director,plot,runtime\ntt0000011,"E F, Jr., G H",,95\n')
    assert values(1, "plot", "cast", "directors", "runtime") == (
        "Boats.", ["A B", "C D"], ["E F, Jr.", "G H"], 95
    )  # fmt: skip


def test_a_shared_tmdb_id_reaches_both_movies_and_leaves_their_other_ids(bring):
    assert bring("tmdbId,imdbId,plot\n21.0,99,Twins.\n").movies == 2
    assert [values(id, "plot", "imdb_id") for id in (1, 2)] == [("Twins.", 11), ("Twins.", 12)]


def test_duplicates_unknown_ids_and_bad_posters_are_reported(bring):
    summary = bring("movieId,plot,poster_url\n1,a,\n1,b,javascript:x()\n98,c,\n99,d,\n")
    assert str(summary) == (
        "Imported metadata for 1 movie. Skipped 2 rows whose id is not in the catalogue. "
        "Merged 1 duplicate row; the later values stand. "
        "Left out 1 poster without an http(s) address."
    )
    assert values(1, "plot", "poster_url") == ("b", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,plot\nUnseen,a\n", "needs a column named movieId, imdbId or tmdbId"),
        ("movieId,colour\n1,red\n", "has no column of facts"),
        ("movieId,plot\n99,a\n", "No id in"),
        ("movieId,metascore\n1,50\n2,101\n", "line 3: metascore is 101"),
        ("movieId,title,plot\n1,Unseen,a\n5,Other,b\n", "line 2: movie 1 is The Harbour"),
        ("movieId,imdbId,plot\n1,15,a\n", "numbers its movies differently"),
    ],
)
def test_a_bad_file_changes_nothing(bring, text, message):
    with pytest.raises(InputError, match=message):
        bring(text)
    assert not MovieFacts.objects.exists()


def test_a_file_beats_tmdb_which_beats_omdb_until_it_is_forgotten():
    save_facts(Source.FILE, {1: {"plot": "file", "mpaa": ""}})
    save_facts(Source.TMDB, {1: {"plot": "tmdb", "mpaa": "PG", "_lists": []}})
    save_facts(Source.OMDB, {1: {"plot": "omdb", "mpaa": "R", "oscar_wins": 0}})
    fields = "plot", "mpaa", "oscar_wins", "from_tmdb"
    assert values(1, *fields) == ("file", "PG", 0, True)
    assert MovieFacts.objects.get(source=Source.TMDB).values["_lists"] == []
    revision = Catalogue.require().revision
    forget_facts(Source.TMDB)
    assert values(1, *fields) == ("file", "R", 0, False)
    assert not MovieFacts.objects.filter(source=Source.TMDB).exists()
    assert Catalogue.require().revision != revision


def test_what_another_source_saves_during_an_import_is_merged_too(bring, monkeypatch):
    merge = facts._merged_rows

    def merge_and_be_overtaken(*arguments):
        monkeypatch.undo()
        rows = merge(*arguments)
        save_facts(Source.TMDB, {1: {"plot": "tmdb", "mpaa": "PG"}})
        return rows

    monkeypatch.setattr(facts, "_merged_rows", merge_and_be_overtaken)
    bring("movieId,plot\n1,file\n")
    assert values(1, "plot", "mpaa") == ("file", "PG")


def test_a_service_only_fills_in_missing_ids():
    save_facts(Source.TMDB, {5: {"imdb_id": 99, "tmdb_id": 25}})
    assert values(5, "imdb_id", "tmdb_id") == (15, 25)


@pytest.mark.parametrize(
    ("poster", "kept", "from_tmdb"),
    [
        ("https://image.tmdb.org/t/p/w500/a.jpg", True, True),
        ("https://image.tmdb.org.example/a.jpg", True, False),
        ("data:image/png;base64,AAAA", False, False),
    ],
)
def test_a_poster_is_a_web_address_and_may_be_tmdbs(poster, kept, from_tmdb):
    save_facts(Source.FILE, {1: {"poster_url": poster}})
    assert values(1, "poster_url", "from_tmdb") == (poster if kept else "", from_tmdb)


def test_imdb_ids_are_never_taken_for_movielens_ids(bring):
    with pytest.raises(InputError, match=r"an IMDb id.*name the column imdbId"):
        bring("movie_id,plot\ntt0000001,Another film's plot.\n")
    assert not MovieFacts.objects.exists()
