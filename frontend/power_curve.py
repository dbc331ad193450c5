"""Where a forecast's power curves fall in their plot, as percentages of its sides."""

from typing import Any

from labelling.analysis.simulation.shapes import Outlook


def power_curves(outlooks: dict[str, Outlook]) -> dict[str, Any]:
    widest = max(outlook["curve"][-1]["participants"] for outlook in outlooks.values())

    def place(people: int, power: float | None) -> tuple[str, str]:
        return f"{100 * people / widest:.1f}", f"{100 - 100 * (power or 0):.1f}"

    return {
        "widest": widest,
        "ticks": [(power, 100 - power) for power in range(0, 101, 20)],
        "lines": [
            {
                "name": name,
                "outlook": outlook,
                "chosen": place(outlook["participants"], outlook["power"]),
                "points": " ".join(
                    ",".join(place(point["participants"], point["power"]))
                    for point in outlook["curve"]
                ),
            }
            for name, outlook in outlooks.items()
        ],
    }
