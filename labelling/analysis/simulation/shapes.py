"""The layout of `simulate --json`."""

from typing import TypedDict


class ModelForecast(TypedDict):
    name: str
    true_precision: float
    bias: float | None
    coverage: float | None  # of the studies that got an interval
    interval_width: float | None


class PairForecast(TypedDict):
    a: str
    b: str
    true_difference: float
    called_different: float  # by the verdict: its power, or its error rate if there is no gap
    called_different_single_look: float  # with Holm's correction, but none for watching
    called_different_uncorrected: float
    called_no_worse: float | None  # with a margin
    bias: float | None
    coverage: float | None  # by the sequential interval


class CurvePoint(TypedDict):
    participants: int  # the planned size
    power: float | None  # of the right answer; None if the truth has none
    mean_participants: float
    mean_labels: float


class Forecast(CurvePoint):
    """Each study is measured where it concludes, which may be before its planned size."""

    simulated: bool
    repeats: int
    stopped_early: float
    balanced_exposure: float  # studies with every model's share within `BALANCE` of even
    models: list[ModelForecast]
    pairs: list[PairForecast]
    curve: list[CurvePoint]


class Budget(TypedDict):
    seconds_per_answer: float
    minutes_each: float
    mean_minutes: float  # of everyone, allowing for an early stop
    hourly_rate: float | None
    mean_cost: float | None
    full_cost: float | None  # if the study runs to its planned size


class Outlook(Forecast):
    budget: Budget


class PilotUsed(TypedDict):
    slug: str
    simulated: bool
    participants: int  # with two tasks or more
    rough: bool  # they are too few to trust the variances far
    timed: bool  # whether the pace is its own


class Planning(Outlook):
    tasks: int
    assisted: bool  # by a typical judge, whichever the design names
    spreads: dict[str, float]
    pilot: PilotUsed | None
    paper: Outlook | None  # the paper's design, if it was asked for and some size suffices
