"""A plan for a terminal."""

from labelling.analysis.report.wording import counted, percent, points, text_table
from labelling.analysis.simulation.planning import Plan


def plan_text(plan: Plan) -> str:
    models = [
        [
            model["name"],
            percent(model["true_precision"]),
            points(model["bias"]),
            points(model["interval_width"]).lstrip("+"),
            percent(model["coverage"]),
        ]
        for model in plan["models"]
    ]
    pairs = [
        [
            f"{pair['a']} − {pair['b']}",
            points(pair["true_difference"]),
            percent(pair["called_different"]),
            percent(pair["called_different_uncorrected"]),
        ]
        for pair in plan["pairs"]
    ]
    parts = [
        f"Simulated {counted(plan['repeats'], 'time')}: "
        f"{counted(plan['participants'], 'participant')}, {plan['mean_labels']:,.0f} answers on "
        "average. Biases, widths and gaps are in points.",
        text_table(
            ["Model", "True precision", "Bias", "Interval width", "Holds the truth"], models
        ),
        pairs and text_table(["Pair", "True gap", "Called different", "Uncorrected"], pairs),
        "Every model's exposure was within a point of an even share in "
        f"{percent(plan['balanced_exposure'])} of the studies.",
    ]
    return "\n\n".join(part for part in parts if part)
