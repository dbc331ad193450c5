"""The report for a terminal."""

from textwrap import fill

from labelling.analysis.report.details import further_listings
from labelling.analysis.report.listings import Listing, main_listings
from labelling.analysis.report.shapes import Report
from labelling.analysis.report.wording import counted, finality, notes, text_table

WIDTH = 100


def report_text(report: Report) -> str:
    study, verdict = report["study"], report["verdict"]
    size = f"{counted(report['labels'], 'answer')} from "
    size += counted(report["participants"], "participant")
    parts = [
        "\n".join([f"{study['slug']} ({study['status']}): {size}", *notes(report)]),
        "\n".join([f"{verdict['headline']}.", *verdict["details"], finality(report)]),
    ]
    if report["unknown_sampling"]["labels"] and not report["comparisons"]:
        parts[-1] += f"\nTo decide, run `create_study NEW --like {study['slug']}`."
    if report["labels"] or report["since_conclusion"]:
        further = further_listings(report)
        listings = [*main_listings(report).values(), further["chosen"], further["survey"]]
        parts += [listing_text(listing) for listing in listings if listing.rows]
    return "\n\n".join(parts)


def listing_text(listing: Listing) -> str:
    return f"{fill(listing.caption, WIDTH)}\n{text_table(listing.header, listing.rows)}".lstrip()
