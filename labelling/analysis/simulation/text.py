"""A forecast in words and tables, for a terminal and for the study form."""

from textwrap import fill

from labelling.analysis.report.listings import Listing
from labelling.analysis.report.text import WIDTH, listing_text
from labelling.analysis.report.wording import counted, decimal, percent, points, text_table
from labelling.analysis.simulation.budget import SECONDS_BETWEEN_TASKS, SECONDS_TO_JOIN
from labelling.analysis.simulation.shapes import Outlook, Planning
from models_catalog.wording import Noun


def forecast_text(forecast: Planning, noun: Noun) -> str:
    models = [
        [
            model["name"],
            percent(model["true_precision"]),
            points(model["bias"]),
            points(model["interval_width"]).lstrip("+"),
            percent(model["coverage"]),
        ]
        for model in forecast["models"]
    ]
    pairs = [
        [
            f"{pair['a']} − {pair['b']}",
            points(pair["true_difference"]),
            percent(pair["called_different"]),
            percent(pair["called_different_uncorrected"]),
            *([percent(no_worse)] if (no_worse := pair["called_no_worse"]) is not None else []),
        ]
        for pair in forecast["pairs"]
    ]
    header = ["Pair", "True gap", "Called different", "Uncorrected", "Called no worse"]
    early, power = forecast["stopped_early"], forecast["power"]
    parts = [
        f"Simulated {counted(forecast['repeats'], 'time')}: "
        f"{counted(forecast['participants'], 'participant')}, "
        f"{forecast['mean_labels']:,.0f} answers on average. Biases and gaps are in points.",
        power is not None and f"The right answer came out in {percent(power)} of the studies.",
        early
        and f"{percent(early)} stopped early, so that {forecast['mean_participants']:,.0f} "
        "participants played on average.",
        text_table(
            ["Model", "True precision", "Bias", "Interval width", "Holds the truth"], models
        ),
        pairs and text_table(header[: len(pairs[0])], pairs),
        not early
        and "Every model's exposure was within a point of an even share in "
        f"{percent(forecast['balanced_exposure'])} of the studies.",
        listing_text(budget_listing(forecast)),
        fill(assumptions(forecast, noun), WIDTH),
    ]
    return "\n\n".join(part for part in parts if isinstance(part, str) and part)


def outlooks_of(planning: Planning) -> dict[str, Outlook]:
    paper = planning["paper"]
    return {"This design": planning, **({"The paper's": paper} if paper else {})}


def budget_listing(planning: Planning) -> Listing:
    outlooks = outlooks_of(planning)
    columns = [_figures(outlook, bool(planning["stopped_early"])) for outlook in outlooks.values()]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    return Listing(caption="", header=["Simulated", *outlooks], rows=rows)


def _figures(outlook: Outlook, stops_early: bool) -> dict[str, str]:
    budget, mean = outlook["budget"], ", on average" * stops_early
    figures = {
        "Planned participants": decimal(outlook["participants"], 0),
        "Power": percent(outlook["power"]),
        f"People who play{mean}": decimal(outlook["mean_participants"], 0) * stops_early,
        f"Answers{mean}": decimal(outlook["mean_labels"], 0),
        "Minutes each": decimal(budget["minutes_each"], 0),
        f"Minutes in all{mean}": decimal(budget["mean_minutes"], 0),
    }
    if (rate := budget["hourly_rate"]) is not None:
        figures[f"Cost at {decimal(rate)} an hour{mean}"] = decimal(budget["mean_cost"], 0)
        figures["Cost at the planned size"] = decimal(budget["full_cost"], 0) * stops_early
    return {name: figure for name, figure in figures.items() if figure}


def assumptions(planning: Planning, noun: Noun) -> str:
    pilot = planning["pilot"]
    source = f"How much people and {noun.plural} vary is assumed, not measured."
    if pilot:
        spreads = ", ".join(
            f"{name.replace('movie', noun.singular)} {value:.2f}"
            for name, value in planning["spreads"].items()
        )
        source = (
            f"The variances are those of {'the simulated study ' * pilot['simulated']}"
            f"{pilot['slug']}, as standard deviations: {spreads}."
        )
        if pilot["rough"]:
            source += f" With {pilot['participants']} people they are rough, so allow for more."
    if planning["assisted"]:
        source += " The assistant is taken to be a fair judge, with an AUC of about 0.8."
    whose = "the pilot's" if pilot and pilot["timed"] else "an assumed"
    return (
        f"{source} Time allows for finishing every task, at {whose} "
        f"{planning['budget']['seconds_per_answer']:.1f} seconds an answer, with "
        f"{SECONDS_BETWEEN_TASKS} to choose each {noun} and {SECONDS_TO_JOIN} to join and leave."
    )
