"""Turning titles, plots and names into terms."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from models_catalog.scripts import UNSPACED

WORD = re.compile(r"[^\W_]+")
# After one of these, any word may have a capital.
SENTENCE_BREAK = re.compile(r"[.!?:…\n]")
COMMON_ENDINGS = ("ing", "ed", "ly", "ous", "ful")
STOP_WORDS = frozenset(
    """
    a about after again against all also an and another any are as at be because been before
    being between both but by can could d did do does doesn during each even for from had has
    have he her here hers herself him himself his how however i if in into is isn it its itself
    just ll m may me more most must my no nor not now of off on once only onto or other our out
    over own re s she should so some such t than that the their them themselves then there these
    they this those though through to too under until up upon ve very was we were what when where
    whether which while who whom whose why will with within without would yet you your
    """.split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """The letters and digits of `text`, without case or accents, so that spellings meet."""
    return "".join(WORD.findall(unicodedata.normalize("NFKD", text).casefold()))


def split_words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFC", text))


def split_any_script(text: str) -> list[str]:
    """Where a script has no spaces, each two neighbouring characters stand for a word."""
    text = unicodedata.normalize("NFKC", text)
    pairs = [run[at : at + 2] for run in UNSPACED.findall(text) for at in range(len(run) - 1 or 1)]
    # Indic vowels are marks, which would cut a word apart.
    spaced = (c for c in UNSPACED.sub(" ", text) if not unicodedata.category(c).startswith("M"))
    return [*WORD.findall(text if text.isascii() else "".join(spaced)), *pairs]


def word_term(word: str) -> str:
    """The term that a word counts as; empty for a stop word."""
    return "" if (term := fold(word)) in STOP_WORDS else term


class ProperNouns:
    """Tells names from other words by their capitals, having seen how `plots` write each word.

    A capital inside a sentence marks a name. A sentence's first word is a name unless the plots
    write it in lower case more often than with a capital inside a sentence.
    """

    def __init__(self, plots: Iterable[str]) -> None:
        self._inside: Counter[str] = Counter()
        for plot in plots:
            for words in sentences(plot):
                self._inside.update(words[1:])

    def remove(self, plot: str) -> list[str]:
        """The plot's other words, in order."""
        if plot.isupper():
            return [word for word in split_words(plot) if not self._opens_as_name(word.title())]
        kept = []
        for first, *rest in sentences(plot):
            if not self._opens_as_name(first):
                kept.append(first)
            kept += [word for word in rest if not word[0].isupper()]
        return kept

    def _opens_as_name(self, word: str) -> bool:
        if not word[0].isupper():
            return False
        as_name, as_word = self._inside[word], self._inside[word.lower()]
        if as_name == as_word == 0:
            return word.lower() not in STOP_WORDS and not word.endswith(COMMON_ENDINGS)
        return as_name >= as_word


def sentences(text: str) -> list[list[str]]:
    return [words for part in SENTENCE_BREAK.split(text) if (words := split_words(part))]
