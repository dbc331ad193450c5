"""The report's further tables."""

from labelling.analysis.plan import noun_of
from labelling.analysis.report.listings import Listing
from labelling.analysis.report.shapes import JudgedPair, MovieName, Report, Slice
from labelling.analysis.report.wording import decimal, interval, percent
from models_catalog.wording import Noun


def further_listings(report: Report) -> dict[str, Listing]:
    by, names = report["breakdowns"], [model["name"] for model in report["models"]]
    noun, own = noun_of(report["plan"]), "catalogue" in report["plan"]
    fame, kind = ("Popularity", "category") if own else ("Ratings", "genre")
    return {
        "rank": _breakdown("rank in the model's list", "Rank", by["rank"], names),
        "popularity": _breakdown("the candidate's popularity", fame, by["popularity"], names),
        "chosen": _breakdown(
            f"the chosen {noun}'s popularity", fame, by["chosen_popularity"], names
        ),
        "depths": _depths(report),
        "genre": _breakdown(f"the chosen {noun}'s {kind}", kind.title(), by["genre"], names),
        "finished": _finished(report),
        "agreement": _agreement(report),
        "overlap": _overlap(report),
        "disputed": _pairs("The most disputed pairs.", report["disputed"], noun),
        **{
            f"misses of {m['name']}": _pairs(
                f"The worst misses of {m['name']}.", m["worst_misses"], noun
            )
            for m in report["models"]
        },
        "survey": _survey(report),
    }


def _breakdown(by: str, heading: str, slices: list[Slice], names: list[str]) -> Listing:
    rows = []
    for band in slices:
        counts = (band["models"][name] for name in names)
        cells = (f"{percent(n['precision'])} ({n['tp'] + n['fp']:,})" for n in counts)
        rows.append([band["label"], *cells])
    return Listing(f"Precision by {by}, with TP + FP in brackets.", [heading, *names], rows)


def _depths(report: Report) -> Listing:
    models = report["models"]
    return Listing(
        "Precision of the first k of each list, with its 95% interval.",
        ["k", *(model["name"] for model in models)],
        [
            [
                str(row[0]["k"]),
                *(f"{percent(at['precision'])} ({interval(at['precision_ci'])})" for at in row),
            ]
            for row in zip(*(model["precision_at"] for model in models), strict=True)
        ],
    )


def _finished(report: Report) -> Listing:
    finished = {model["name"]: model["finished_tasks"] for model in report["models"]}
    return Listing(
        "Precision on finished tasks alone: those with every card answered.",
        ["Model", "Precision", "95% interval"],
        [
            [name, percent(m["precision"]), interval(m["precision_ci"])]
            for name, m in finished.items()
        ],
    )


def _agreement(report: Report) -> Listing:
    return Listing(
        "Agreement on each model's pairs.",
        ["Model", "Repeated pairs", "Consensus", "α"],
        [
            [m["name"], f"{m['repeated_pairs']:,}", percent(m["consensus"]), decimal(m["alpha"])]
            for m in report["models"]
        ],
    )


def _overlap(report: Report) -> Listing:
    return Listing(
        "Overlap between the models' whole lists, over the study's playable "
        f"{noun_of(report['plan']).plural}.",
        ["Models", "Pairs in both", "Of those in either"],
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


def _pairs(caption: str, pairs: list[JudgedPair], noun: Noun) -> Listing:
    return Listing(
        caption,
        [f"Chosen {noun} → candidate", "Similar", "Not similar", "Skips"],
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
