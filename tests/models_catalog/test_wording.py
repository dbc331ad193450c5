import pytest

from models_catalog.wording import Noun, counted


@pytest.mark.parametrize(
    "phrase",
    ["a book", "an artist", "an e-book", "an hour", "a house", "a unit", "an umbrella", "an LP",
     "an MP3", "a URL", "a DVD", "a euro", "a user", "an Etsy shop", "a Lego set"],
)  # fmt: skip
def test_the_article_follows_the_sound(phrase):
    assert Noun(phrase.split(" ", 1)[1], "").a == phrase


def test_a_count_takes_the_given_plural():
    story = Noun("story", "stories").that_is("chosen")
    assert [counted(n, story) for n in (1, 1200)] == ["1 chosen story", "1,200 chosen stories"]
