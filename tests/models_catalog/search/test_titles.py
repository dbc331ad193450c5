import pytest

from models_catalog.search import fold, parse_title


@pytest.mark.parametrize(
    ("filed", "title", "year", "aliases"),
    [
        ("Harbour, The (1999) ", "The Harbour", 1999, []),
        ("Keeper, The: The Last Key (2008)", "The Keeper: The Last Key", 2008, []),
        ("Red, the Blue and the Grey, The (1966)", "The Red, the Blue and the Grey", 1966, []),
        ("Isle, The (a.k.a. Sea) (Isola, L') (1994)", "The Isle", 1994, ["Sea", "L'Isola"]),
        ("(40) Nights of Rain (2009)", "(40) Nights of Rain", 2009, []),
        ("Sea (Mer (Bleue), La) (1950)", "Sea", 1950, ["La Mer (Bleue)"]),
        ("Die, Robot, Die (2003)", "Die, Robot, Die", 2003, []),
        ("Long Show, The (2007-)", "The Long Show", 2007, []),
        ("Short Show (1975-1979)", "Short Show", 1975, []),
        ("Class of 1999", "Class of 1999", None, []),
    ],
)
def test_a_filed_title_reads_as_people_write_it(filed, title, year, aliases):
    assert parse_title(filed) == (title, year, aliases)


def test_folding_drops_case_accents_and_punctuation():
    assert fold(" Zoë’s CAFÉ³ & Smørrebrød: Straße! ") == "zoes cafe 3 and smorrebrod strasse"
