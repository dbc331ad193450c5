"""The participants' pages work in browsers from 2021 on: Safari 15, Firefox 91 and Chrome 92.

None of those can be installed, so this reads the source. CSS functions, selectors, units and
at-rules must be on a list of what they all had. The rest is checked against known newcomers.
"""

import re
from pathlib import Path

import pytest

import frontend

ROOT = Path(frontend.__file__).parent
FILES = [
    path
    for path in sorted(ROOT.rglob("*"))
    if path.suffix in (".css", ".js", ".html")
    and not re.search("console|scoreboard|export", str(path.relative_to(ROOT)))
]

KNOWN_CSS = {
    r"(?<![\w:-])([a-z][\w-]*)\(": """
        attr blur brightness calc clamp counter cubic-bezier grayscale hsl inset linear-gradient max
        min minmax polygon radial-gradient repeat rgb rgba rotate scale translate translateX
        translateY url var""",
    # Without :focus-visible, a browser draws its own ring.
    r":([a-z-]+)(?=[^{};]*\{)": """
        -moz-progress-bar -webkit-progress-bar -webkit-progress-value active after before checked
        disabled empty first-child first-letter focus focus-visible focus-within hover is last-child
        not nth-child placeholder root target where""",
    r"(?<![\w#.-])-?\d*\.?\d+([a-z]+)": "ch deg em fr ms px rem s vh vmax vmin vw",
    r"@([a-z-]+)": "font-face keyframes media",
}
NEWCOMERS = {
    ".css": r"""
        (?<![\w-])(?:scale|rotate|translate|container(?:-type|-name)?|field-sizing):
        | @media[^{]*[<>] | nth-child\([^)]*\sof\s | & | subgrid | overflow(?:-[xy])?:\s*clip
        | (?<!-webkit-appearance:\snone;\s)(?<!-)appearance:\snone | \[inert\] | \bdialog\b""",
    ".js": r"""
        \.(?:at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|showModal|showPopover
            |showPicker|requestSubmit|checkVisibility|union|intersection|difference)\(
        | \.inert\b | \baria[A-Z]\w+ | AbortSignal\.\w+ | Object\.(?:hasOwn|groupBy) | Map\.groupBy
        | Promise\.(?:withResolvers|try) | Array\.fromAsync | URL\.(?:parse|canParse) | randomUUID
        | structuredClone | BroadcastChannel | requestIdleCallback | navigator\.locks
        | startViewTransition | \(\?<[=!] | \bstatic\s*\{ | :has\( | oklch\(""",
    ".html": r"""<(?:dialog|search)\b | \s(?:inert|popover)[\s>=] | type="importmap" """,
}


def too_new(source, suffix):
    # A one-line @supports rule is an extra that an older browser does without.
    source = re.sub(r"(?s:/\*.*?\*/)|(?m:^\s*(?://|@supports).*)", "", source)
    found = re.findall(NEWCOMERS[suffix], source, re.VERBOSE)
    if suffix == ".css":
        for pattern, known in KNOWN_CSS.items():
            found += set(re.findall(pattern, source)) - set(known.split())
    return found


def test_the_participants_pages_use_nothing_newer_than_2021():
    assert {"board.css", "task.js", "task.html"} <= {path.name for path in FILES}
    found = {path.name: too_new(path.read_text(encoding="utf-8"), path.suffix) for path in FILES}
    assert {name: features for name, features in found.items() if features} == {}


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".css", "a { color: light-dark(#000, #fff); }"),
        (".css", "a { color: color-mix(in oklab, red, blue); }"),
        (".css", "a:has(b) { top: 0; }"),
        (".css", "a { height: calc(50dvh - 1rem); }"),
        (".css", "a { scale: 2; }"),
        (".css", "@media (width < 50rem) { a { top: 0; } }"),
        (".css", "@layer base { a { top: 0; } }"),
        (".js", "fetch(url, { signal: AbortSignal.timeout(1) });"),
        (".js", "cards.toSorted();"),
        (".js", "cards.at(-1);"),
        (".js", "card.ariaLabel = title;"),
        (".js", "board.inert = true;"),
        (".html", "<dialog></dialog>"),
    ],
)
def test_a_newer_feature_is_noticed(suffix, source):
    assert too_new(source, suffix)
