"""The other ways in which people type a title."""

import re

from models_catalog.scripts import UNSPACED
from models_catalog.search.titles import fold

NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen"
ROMAN_NUMERALS = "ii iii iv v vi vii viii ix x xi xii xiii"
SHORT_FORMS = {
    **{word: str(number) for number, word in enumerate(NUMBER_WORDS.split(), 1)},
    **{word: str(number) for number, word in enumerate(ROMAN_NUMERALS.split(), 2)},
    **{"doctor": "dr", "mister": "mr", "saint": "st", "versus": "vs", "volume": "vol"},
}
LEADING_ARTICLE = re.compile(r"^(?:the|an?) ")
# Spider-Man, E.T., WALL·E and M*A*S*H are typed as one word, and L'Avventura as two.
JOINING_MARK = re.compile(r"(?<=\w)[-.·*/](?=\w)")
ELISION = re.compile(r"\b([dlDL])['’]")
# Bounds what one title adds to the index.
MOST_INNER_STARTS = 60


def spellings(name: str) -> list[str]:
    """The folded name, then its variants."""
    typed = dict.fromkeys([name, JOINING_MARK.sub("", name), ELISION.sub(r"\1 ", name)])
    folded = [fold(text) for text in typed]
    return list(dict.fromkeys([*folded, " ".join(abbreviated(folded[0].split()))]))


def inner_starts(folded: str) -> list[str]:
    """Each word from each place where, for want of spaces, another word may begin inside it."""
    starts = [
        word[at:]
        for word in folded.split()
        for run in UNSPACED.finditer(word)
        for at in range(max(run.start(), 1), min(run.end() + 1, len(word)))
    ]
    return starts[:MOST_INNER_STARTS]


def abbreviated(words: list[str]) -> list[str]:
    return [SHORT_FORMS.get(word, word) for word in words]


def without_article(folded: str) -> str:
    return LEADING_ARTICLE.sub("", folded)
