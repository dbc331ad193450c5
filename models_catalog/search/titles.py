"""Titles as MovieLens files them, as people write them, and as they are compared."""

import re
import unicodedata
from typing import NamedTuple

ARTICLES = (
    "The|A|An|La|Le|Les|L'|Un|Une|El|Los|Las|Una|Il|Lo|I|Gli|Der|Die|Das|Ein|Eine|"
    "Den|Det|De|Het|Een|En|Ett|O|Os|As|Az"
)
MOVED_ARTICLE = re.compile(rf"(.+?), ?({ARTICLES})(:.*| - .*| \(.*|,? Part .*|,? or .*| 3D)?")
# These end English titles too ("Die, Mommie, Die"), so there they are not moved.
ALSO_ENGLISH = {"Die", "I"}
YEAR = re.compile(r"\s*\(\s*((?:18|19|20)\d\d)\s*(?:[-–]\s*\d{0,4})?\)+$")
LAST_BRACKET = re.compile(r"(.+?)\s+\(((?:[^()]|\([^()]*\))+)\)")
ALIAS_MARK = re.compile(r"^(?:a\.k\.a\.?|aka\b)\s*", re.IGNORECASE)
# Letters that Unicode does not take apart into a plain letter and an accent.
PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
    | {"&": " and ", "'": "", "’": "", "`": ""}
)


class Title(NamedTuple):
    title: str
    year: int | None
    aliases: list[str]


def parse_title(text: str) -> Title:
    """Read "Postman, The (Postino, Il) (1994)" as ("The Postman", 1994, ["Il Postino"])."""
    title, year = " ".join(text.split()), None
    if (dated := YEAR.search(title)) and dated.start():
        title, year = title[: dated.start()], int(dated[1])
    aliases: list[str] = []
    while title.endswith(")") and (bracket := LAST_BRACKET.fullmatch(title)):
        title = bracket[1]
        aliases.insert(0, _article_first(ALIAS_MARK.sub("", bracket[2].strip())))
    return Title(_article_first(title), year, aliases)


def _article_first(title: str) -> str:
    moved = "," in title and MOVED_ARTICLE.fullmatch(title)
    if not moved:
        return title
    name, article, rest = moved.groups("")
    if article in ALSO_ENGLISH and re.search(rf"\b{article}\b", name):
        return title
    return article + ("" if article.endswith("'") else " ") + name + rest


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: "Amélie's Café!" is "amelies cafe"."""
    if not text.isascii():
        # A superscript or a fraction is a word of its own, as in Alien³ and 8½.
        text = "".join(f" {c}" if unicodedata.category(c) == "No" else c for c in text)
        letters = unicodedata.normalize("NFKD", text.replace("´", "'"))
        text = "".join(c for c in letters if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", text.casefold().translate(PLAIN)))
