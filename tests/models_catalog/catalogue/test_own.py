from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from labelling.models import Study
from models_catalog.catalogue.store import load_ratings
from models_catalog.models import Build, Catalogue, Movie

KEYS = ["007", "7", "043902348X", "9780439023481", "s34", "Ä b", "x", "y"]
ITEMS = "isbn,title,tags\n" + "".join(f"{key},Tale {n},old|long\n" for n, key in enumerate(KEYS))


@pytest.fixture
def bring(db, tmp_path):
    def bring(items=ITEMS, interactions=None, *options):
        (tmp_path / "items.csv").write_text(items, "utf-8")
        if interactions:
            (tmp_path / "uses.csv").write_text(interactions, "utf-8")
            options = ("--interactions", tmp_path / "uses.csv", *options)
        call_command(
            "import_catalogue", tmp_path / "items.csv", *options, stdout=(out := StringIO())
        )
        return out.getvalue()

    return bring


def test_ids_stay_as_written_and_the_default_study_uses_what_could_be_built(bring):
    summary = bring()
    assert list(Movie.objects.order_by("id").values_list("key", flat=True)) == KEYS
    assert "cf-cosine is absent" in summary
    call_command("create_study", "first", stdout=StringIO())
    assert Study.objects.get().model_names == ["tfidf"]


@pytest.mark.parametrize(
    ("column", "kind", "values"), [("rating", "ratings", [2, 5]), ("plays", "counts", [5, 6])]
)
def test_the_last_rating_stands_and_counts_add_up(bring, column, kind, values):
    bring(ITEMS, f"user,isbn,{column}\nann,007,4\nann,007,2\nbob,7,5\nbob,gone,1\n", "--no-build")
    assert Catalogue.require().interactions == kind
    assert sorted(load_ratings().values.tolist()) == values


@pytest.mark.parametrize(
    ("items", "interactions", "cause"),
    [
        ("a,b\n1,Tale\n", None, "holds the ids"),
        ("id,title\n1,Tale\n1,Another\n", None, "also on an earlier line"),
        ("id,title\n9.78044E+12,Tale\n", None, "a spreadsheet has rounded"),
        ("id;title;sales\n1;Tale;35\n2;Pot;1.200\n", None, "line 3: sales .* two ways"),
        (ITEMS, "user,isbn\nann,unknown\n", "is about one of the items"),
        (ITEMS, "user,isbn,plays\nann,007,-1\n", "below 0"),
    ],
)
def test_a_bad_file_names_its_fault_and_stores_nothing(bring, items, interactions, cause):
    with pytest.raises(CommandError, match=cause):
        bring(items, interactions)
    assert not (Catalogue.objects.exists() or Movie.objects.exists())


def test_other_items_under_the_same_ids_replace_a_catalogue_only_while_no_study_uses_it(bring):
    others = ITEMS.replace("Tale", "Kettle with a lid")
    bring()
    with pytest.raises(CommandError, match="mean other items"):
        bring(others)
    bring(others, None, "--replace")
    call_command("create_study", "first", stdout=StringIO())
    with pytest.raises(CommandError, match="Studies use this catalogue"):
        bring(ITEMS, None, "--replace")
    assert Movie.objects.get(key="007").title == "Kettle with a lid 0"
    assert Build.objects.count() == 1
