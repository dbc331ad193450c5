"""The further tables that only the HTML report shows."""

from labelling.analysis.report.listings import Listing
from labelling.analysis.report.shapes import JudgedPair, MovieName, Report, Slice
from labelling.analysis.report.wording import decimal, interval, percent


def further_listings(report: Report) -> list[Listing]:
    breakdowns, names = report["breakdowns"], [model["name"] for model in report["models"]]
    listings = [
        _breakdown("rank in the model's list", "Rank", breakdowns["rank"], names),
        _breakdown("the candidate's popularity", "Ratings", breakdowns["popularity"], names),
        _breakdown("the chosen movie's genre", "Genre", breakdowns["genre"], names),
        _by_model(report),
        _overlap(report),
        _pairs("The most disputed pairs.", report["disputed"]),
        *(_pairs(f"The worst misses of {m['name']}.", m["worst_misses"]) for m in report["models"]),
        _survey(report),
    ]
    return [listing for listing in listings if listing.rows]


def _breakdown(by: str, heading: str, slices: list[Slice], names: list[str]) -> Listing:
    rows = []
    for band in slices:
        counts = (band["models"][name] for name in names)
        cells = (f"{percent(n['precision'])} ({n['tp'] + n['fp']:,})" for n in counts)
        rows.append([band["label"], *cells])
    return Listing(f"Precision by {by}, with TP + FP in brackets.", [heading, *names], rows)


def _by_model(report: Report) -> Listing:
    return Listing(
        "Precision on finished tasks alone, and agreement on each model's pairs.",
        ["Model", "Precision", "95% interval", "Repeated pairs", "Consensus", "α"],
        [
            [
                model["name"],
                percent(model["finished_tasks"]["precision"]),
                interval(model["finished_tasks"]["precision_ci"]),
                f"{model['repeated_pairs']:,}",
                percent(model["consensus"]),
                decimal(model["alpha"]),
            ]
            for model in report["models"]
        ],
    )


def _overlap(report: Report) -> Listing:
    return Listing(
        "Overlap between the models' whole lists, over the study's playable movies.",
        ["Models", "Shared pairs", "Of the pairs that either lists"],
        [
            [f"{pair['a']} and {pair['b']}", f"{pair['pairs']:,}", percent(pair["share"])]
            for pair in (report["overlap"]["pairwise"] if report["overlap"] else [])
        ],
    )


def _survey(report: Report) -> Listing:
    return Listing(
        "The exit survey: answers from 1, strongly disagree, to 5, strongly agree.",
        ["Statement", *"12345", "Mean"],
        [
            [row["question"], *map(str, row["counts"]), decimal(row["mean"], 1)]
            for row in (report["survey"]["statements"] if report["survey"] else [])
        ],
    )


def _pairs(caption: str, pairs: list[JudgedPair]) -> Listing:
    return Listing(
        caption,
        ["Chosen movie → candidate", "Similar", "Not similar", "Skips"],
        [
            [
                f"{_title(pair['movie'])} → {_title(pair['candidate'])}",
                *(f"{n:,}" for n in (pair["similar"], pair["not_similar"], pair["skipped"])),
            ]
            for pair in pairs
        ],
    )


def _title(movie: MovieName) -> str:
    return f"{movie['title']} ({movie['year']})" if movie["year"] else movie["title"]
