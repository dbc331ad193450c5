"""The report's main tables. The terminal, the page, the HTML file and LaTeX only render them."""

from dataclasses import dataclass

from labelling.analysis.plan import RANK, has_popularity, noun_of
from labelling.analysis.report.shapes import Decision, Report, Spread
from labelling.analysis.report.wording import (
    UNKNOWN,
    amendment,
    decimal,
    interval,
    listed,
    p_value,
    percent,
    points,
)
from labelling.analysis.stats.classical import ChiSquared

OUTCOMES = {"beats": "Beats", "no_worse": "No worse", "tie": "Tie"}


@dataclass(frozen=True)
class Listing:
    caption: str
    header: list[str]
    rows: list[list[str]]


def main_listings(report: Report) -> dict[str, Listing]:
    """A table that has nothing to say has no rows."""
    return {
        "results": _results(report),
        "deciding": _deciding(report),
        "comparisons": _comparisons(report),
        "since": _since(report),
        "machines": _machines(report),
        "counts": _counts(report),
        "tests": _tests(report),
        "summary": _summary(report),
    }


def _results(report: Report) -> Listing:
    return Listing(
        "Precision, TP / (TP + FP), and false discovery rate, FP / (TP + FP + skips). "
        f"Intervals are clustered by participant and by chosen {noun_of(report['plan'])}.",
        ["Model", "Precision", "95% interval", "FDR", "95% interval", "Skip rate"],
        [
            [
                model["name"],
                percent(model["precision"]),
                interval(model["precision_ci"]),
                percent(model["fdr"]),
                interval(model["fdr_ci"]),
                percent(model["skip_rate"]),
            ]
            for model in report["models"]
        ],
    )


def _deciding(report: Report) -> Listing:
    mixed = report["unknown_sampling"]["labels"] and report["deciding"]["labels"]
    return Listing(
        "Precision on the answers that decide: those whose chance of being asked is known.",
        ["Model", "Precision", "95% interval", "TP + FP"],
        [
            [
                m["name"],
                percent(m["precision"]),
                interval(m["precision_ci"]),
                f"{m['tp'] + m['fp']:,}",
            ]
            for m in (report["deciding"]["models"] if mixed else [])
        ],
    )


def _machines(report: Report) -> Listing:
    machines, names = report["machines"], [model["name"] for model in report["models"]]
    rows = {
        f"Precision of {name}": [percent(m["precision"][name]) for m in machines] for name in names
    }
    rows |= {
        "Pairs judged": [f"{m['pairs']:,}" for m in machines],
        "Agrees with a person": [percent(m["agreement"]) for m in machines],
        "Two people agree": [percent(m["people_agreement"]) for m in machines],
    }
    return Listing(
        "Model-labelled: how machine judges see the models. This decides nothing.",
        ["Figure", *(machine["name"] for machine in machines)],
        [[name, *cells] for name, cells in rows.items() if cells],
    )


def _counts(report: Report) -> Listing:
    counts = {m["name"]: (m["tp"], m["fp"], m["skipped"]) for m in report["models"]}
    tp, fp, skips = map(sum, zip(*counts.values(), strict=True))
    shares = [model["share"] for model in report["models"]]
    return Listing(
        "Answers per model. An answer counts for every model that proposed its pair.",
        ["Model", "TP", "FP", "Skips", "TP + FP", "Total", "Exposure"],
        [
            [name, *(f"{n:,}" for n in (*row, sum(row[:2]), sum(row))), percent(share)]
            for (name, row), share in zip(
                [*counts.items(), ("Sum", (tp, fp, skips))], [*shares, None], strict=True
            )
        ],
    )


def _comparisons(report: Report) -> Listing:
    role = "They decide nothing." if report["at"] else "These decide the verdict."
    when = " at the conclusion" if report["conclusion"] and not report["at"] else ""
    return Listing(
        f"Differences in precision{when}, in percentage points, clustered by participant and by "
        f"chosen {noun_of(report['plan'])}. {role} The intervals, each for its pair alone, and p "
        "allow for watching the study; p is also adjusted by Holm's method.",
        ["Models", "Points", "95% interval", "p", "Verdict"],
        [
            [
                f"{pair['a']} − {pair['b']}",
                _signed(pair["difference"]),
                " to ".join(map(_signed, pair["sequential_ci"])),
                p_value(pair["p_sequential"]),
                OUTCOMES.get(pair["outcome"], "Too close"),
            ]
            for pair in report["comparisons"]
        ],
    )


def _since(report: Report) -> Listing:
    then, now, header = (
        report["conclusion"],
        report["since_conclusion"],
        ["Figure", "At the conclusion", "Now"],
    )
    if not (then and now):
        return Listing("", header, [])
    before, after = _figures(then), _figures(now)
    caption = [
        "Changed since the conclusion, whose verdict stands.",
        *map(amendment, now["amendments"]),
        f"The same rule now gives: {now['verdict']['headline']}.",
    ]
    rows = [[name, figure, after.get(name, UNKNOWN)] for name, figure in before.items()]
    return Listing(" ".join(caption), header, rows)


def _figures(decision: Decision) -> dict[str, str]:
    figures = {
        "Participants": f"{decision['participants']:,}",
        "Answers": f"{decision['labels']:,}",
    }
    figures |= {f"Precision of {m['name']}": percent(m["precision"]) for m in decision["models"]}
    for pair in decision["comparisons"]:
        figures[f"p for {listed(sorted([pair['a'], pair['b']]))}"] = p_value(pair["p_sequential"])
    return figures


def _signed(difference: float) -> str:
    return points(difference).replace("-", "−")


def _tests(report: Report) -> Listing:
    def row(name: str, test: ChiSquared, p: float | None) -> list[str]:
        return [name, decimal(test["chi2"]), decimal(test["df"], 0), p_value(p)]

    tests = report["tests"]
    if report["plan"]["goal"] != RANK:
        return Listing("These tests need every pair to have the same chance.", ["Test"], [])
    return Listing(
        "Chi-squared tests, which treat answers as independent and so overstate the evidence. "
        "For pairs of models, p is adjusted by Benjamini and Hochberg's method.",
        ["Hypothesis", "χ²", "df", "p"],
        [
            row("Equal exposure", tests["exposure"], tests["exposure"]["p"]),
            row("Equal precision", tests["precision"], tests["precision"]["p"]),
            *(row(f"{t['a']} = {t['b']}", t, t["p_adjusted"]) for t in tests["pairwise"]),
        ],
    )


def _summary(report: Report) -> Listing:
    activity, agreement, overlap = report["activity"], report["agreement"], report["overlap"]
    noun = noun_of(report["plan"])
    rows = {
        "Participants": f"{report['participants']:,}",
        "Answers": f"{report['labels']:,}",
        "Data points (answers, once per proposing model)": f"{activity['data_points']:,}",
        "Distinct pairs": f"{activity['pairs']:,}",
        f"Distinct {noun.plural}": f"{activity['movies']:,}",
        f"Distinct chosen {noun.plural}": f"{activity['chosen_movies']:,}",
        "Tasks": f"{activity['tasks']:,}",
        "Tasks finished": percent(activity["finished_share"]),
        "Tasks per participant, mean (SD)": _spread(activity["tasks_per_participant"]),
        "Answers per participant, mean (SD)": _spread(activity["answers_per_participant"]),
        "Seconds per finished task, mean (SD)": _spread(activity["seconds_per_task"]),
        **{
            f"{noun.heading} chosen via {name}": percent(way["share"])
            for name, way in activity["chosen_via"].items()
            if name != "popular" or has_popularity(report["plan"])
        },
        "Mean list depth": decimal(activity["mean_depth"], 1),
        "Pairs in more than one model's list": percent(overlap["shared"] if overlap else None),
        "Pairs with two or more answers, skips aside": f"{agreement['pairs']:,}",
        "Complete consensus among those": percent(agreement["consensus"]),
        "Krippendorff's α": decimal(agreement["alpha"]),
    }
    return Listing("The study in figures.", ["Measure", "Value"], list(map(list, rows.items())))


def _spread(spread: Spread) -> str:
    mean, sd = spread["mean"], spread["sd"]
    return UNKNOWN if mean is None else f"{decimal(mean, 1)} ({decimal(sd, 1)})"
