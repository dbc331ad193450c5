"""A listing as a LaTeX table, for a document that loads booktabs."""

from collections.abc import Iterable

from labelling.analysis.report.listings import Listing

ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After a line break, LaTeX would read these as its options.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": "$<$",
        ">": "$>$",
        "−": "$-$",
        "–": "--",
        "α": r"$\alpha$",
        "χ": r"$\chi$",
        "²": "$^2$",
    }
)


def latex_table(name: str, listing: Listing, caveat: str) -> str:
    caption = f"{listing.caption} {caveat}".strip()
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption.translate(ESCAPES)}}}",
        rf"\label{{tab:{name}}}",
        r"\smallskip",
        rf"\begin{{tabular}}{{l{'r' * (len(listing.header) - 1)}}}",
        r"\toprule",
        _row(listing.header),
        r"\midrule",
        *map(_row, listing.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cell.translate(ESCAPES) for cell in cells) + r" \\"
