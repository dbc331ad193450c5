"""What the analysis must know of a study's plan."""

from typing import TypedDict


class Plan(TypedDict):
    participants: int | None  # the planned size
    tasks: int | None  # the quota of each participant
    movies: int | None  # how many are playable, if the study has a fixed set
    screening: bool
    attention_limit: int | None  # this many failed attention cards set a participant aside
    fixed_at: str | None
