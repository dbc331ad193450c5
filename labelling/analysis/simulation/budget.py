"""What a forecast asks of people's time, and what that costs."""

from typing import TypedDict

from labelling.analysis.simulation.forecasting import Forecast
from labelling.analysis.simulation.world import QUIT

SECONDS_PER_ANSWER = 6.5
SECONDS_BETWEEN_TASKS = 20
# Consent, practice and the survey.
SECONDS_TO_JOIN = 120


class Budget(TypedDict):
    seconds_per_answer: float
    minutes_each: float
    mean_minutes: float  # of everyone, allowing for an early stop
    hourly_rate: float | None
    mean_cost: float | None
    full_cost: float | None  # if the study runs to its planned size


def budget_of(forecast: Forecast, tasks: int, pace: float | None, rate: float | None) -> Budget:
    """`pace` is in seconds an answer, and `rate` is for an hour."""
    pace, people = pace or SECONDS_PER_ANSWER, forecast["mean_participants"]
    # Simulated people leave some tasks halfway. Those who are paid for a quota finish them.
    answers = forecast["mean_labels"] / people / (1 - QUIT / 2)
    minutes = (SECONDS_TO_JOIN + tasks * SECONDS_BETWEEN_TASKS + answers * pace) / 60
    return {
        "seconds_per_answer": pace,
        "minutes_each": minutes,
        "mean_minutes": minutes * people,
        "hourly_rate": rate,
        "mean_cost": rate and rate * minutes / 60 * people,
        "full_cost": rate and rate * minutes / 60 * forecast["participants"],
    }
