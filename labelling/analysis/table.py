"""The one table of labels, from which every figure comes.

What labels have in common is kept once: a label names its task, and a task its judge. Times are
milliseconds since 1970, or 0 when unknown.
"""

from dataclasses import dataclass

from labelling.analysis.stats.counts import Array, Table

# Each coded column holds a position in one of these lists.
ANSWERS = ["similar", "not_similar", "skip"]
WAYS_OF_CHOOSING = ["popular", "random", "search", "offer"]
SAMPLINGS = ["dealt", "uniform", "unknown"]
DEALT, UNIFORM, UNKNOWN = range(len(SAMPLINGS))
STATUSES = ["counted", "excluded", "too_fast", "inattentive", "late", "repeat"]
COUNTED, EXCLUDED, TOO_FAST, INATTENTIVE, LATE, REPEAT = range(len(STATUSES))
SET_ASIDE = [TOO_FAST, INATTENTIVE]
# Why a label does not count, where no experimenter wrote a reason.
REASONS = {
    TOO_FAST: "Set aside: answered faster than anyone can read",
    INATTENTIVE: "Set aside: failed too many attention cards",
    LATE: "Given after the conclusion",
    REPEAT: "Given in a second account of the same person",
}
# Stands in for the experimenter's own words, which may name someone.
EXCLUSION = "Excluded by the experimenter"


@dataclass(frozen=True)
class Judges(Table):
    """Everyone who has not withdrawn, in order of joining."""

    id: Array
    name: Array
    origin: Array
    exclusion_reason: Array
    admitted: Array  # whether the experimenter has lifted the screening for them
    consented: Array
    completed: Array
    attention_passed: Array
    attention_failed: Array
    survey: Array  # each a list of {"question", "answer"}


@dataclass(frozen=True)
class Tasks(Table):
    """One judge's work on one chosen movie, in order of their ids."""

    id: Array
    judge: Array  # a row of the judges
    movie: Array
    via: Array  # one past `WAYS_OF_CHOOSING` when unknown
    depth: Array
    full_details: Array
    started: Array
    finished: Array  # whether a deck was dealt, and every card of it answered
    expected: Array  # (tasks, models): the mean prediction over each cut list, or NaN


@dataclass(frozen=True)
class Judgements(Table):
    task: Array  # a row of the tasks
    position: Array
    candidate: Array
    answer: Array
    time: Array
    ranks: Array  # (labels, models): the pair's rank in each cut list, or 0
    sampling: Array
    chance: Array  # of the pair being dealt; NaN where it is not on record
    status: Array


@dataclass(frozen=True)
class Labels(Judgements):
    weight: Array  # 1 where every pair had the same chance
    prediction: Array  # by what the plan names to assist, or NaN


@dataclass(frozen=True)
class LabelTable:
    models: list[str]
    judges: Judges
    tasks: Tasks
    labels: Labels
