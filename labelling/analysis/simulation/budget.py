"""What a forecast asks of people's time, and what that costs."""

from labelling.analysis.simulation.shapes import Budget, Forecast

# The paper's study: 14 people, who picked about 16 movies each.
PARTICIPANTS, TASKS = 14, 16
# The share of tasks that are left at a random card.
QUIT = 0.27
SECONDS_PER_ANSWER = 6.5
SECONDS_BETWEEN_TASKS = 20
# Consent, practice and the survey.
SECONDS_TO_JOIN = 120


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
