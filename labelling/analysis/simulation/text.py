"""A forecast for a terminal."""

from labelling.analysis.report.wording import counted, percent, points, text_table
from labelling.analysis.simulation.forecasting import Forecast


def forecast_text(forecast: Forecast) -> str:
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
    ]
    return "\n\n".join(part for part in parts if isinstance(part, str) and part)
