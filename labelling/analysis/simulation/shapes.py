"""The layout of `simulate --json`."""

from typing import TypedDict

from labelling.analysis.simulation.budget import Budget
from labelling.analysis.simulation.forecasting import Forecast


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
