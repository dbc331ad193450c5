"""What the analysis must know of a study's plan."""

from typing import NotRequired, TypedDict

from models_catalog.wording import Noun

RANK, BEST, CHALLENGER = "rank", "best", "challenger"
FREE, OFFERED, ASSIGNED = "free", "offered", "assigned"
# The settings that every way of creating or simulating a study takes.
DESIGN = ["goal", "challenger", "margin", "depth", "choice", "among", "assist"]
# A study that stops by itself looks at its answers whenever they have grown by this share.
GROWTH = 0.04


class OwnCatalogue(TypedDict):
    noun: str
    plural: str
    has_popularity: bool


class Plan(TypedDict):
    goal: str
    challenger: str | None
    margin: float | None  # in points
    depth: int | None  # None where each movie's lists are cut to the shortest
    choice: str
    among: int | None  # the study is about this many of the best-known movies, or about all
    movies: int | None  # how many that makes, of those that are playable
    assist: str | None
    participants: int | None  # the planned size
    tasks: int | None  # the quota of each participant
    screening: bool
    attention_limit: int | None  # this many failed attention cards set a participant aside
    fixed_at: str | None
    catalogue: NotRequired[OwnCatalogue]  # absent for MovieLens


def noun_of(plan: Plan) -> Noun:
    own = plan.get("catalogue")
    return Noun(own["noun"], own["plural"]) if own else Noun()


def has_popularity(plan: Plan) -> bool:
    return "catalogue" not in plan or plan["catalogue"]["has_popularity"]
