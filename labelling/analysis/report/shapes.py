"""The layout of `report --json`. Shares are fractions; what cannot be computed is None."""

from typing import Any, Literal, TypedDict

from labelling.analysis.plan import Plan
from labelling.analysis.stats.agreement import Agreement
from labelling.analysis.stats.classical import ChiSquared

# Movie ids, as a list or an array, by the name of their group.
Groups = dict[str, Any]
Outcome = Literal["beats", "no_worse", "tie", "more_participants", "close"]


class About(TypedDict):
    slug: str
    title: str
    status: str
    simulated: bool
    sample: bool  # the bundled sample, whose ratings are simulated
    target_participants: int | None


class Counts(TypedDict):
    tp: int
    fp: int
    skipped: int
    precision: float | None


class Rates(Counts):
    total: int  # TP + FP + skips
    judged: int  # TP + FP
    fdr: float | None
    skip_rate: float | None


class Estimate(Counts):
    precision_ci: list[float] | None


class MovieName(TypedDict):
    id: int | str  # text in an owner's catalogue
    title: str
    year: int | None


class JudgedPair(TypedDict):
    movie: MovieName
    candidate: MovieName
    similar: int
    not_similar: int
    skipped: int
    models: list[str]


class AtDepth(Estimate):
    k: int


class ModelResult(Rates):
    name: str
    basis: str  # which fields its build really had; empty if that was not recorded
    rank: int | None  # 1 + the number of models shown to beat it
    share: float | None  # of all models' exposure
    precision_ci: list[float] | None
    fdr_ci: list[float] | None
    consensus: float | None
    alpha: float | None
    repeated_pairs: int
    pairs: int
    movies: int
    finished_tasks: Estimate
    precision_at: list[AtDepth]  # of the first k of its lists
    worst_misses: list[JudgedPair]


class Comparison(TypedDict):
    """On the labels that decide, clustered by participant and movie. `a` is the more precise."""

    a: str
    b: str
    difference: float
    difference_ci: list[float]  # 95%, for one look at this pair alone
    p: float  # likewise
    p_adjusted: float  # Holm, for one look
    sequential_ci: list[float]  # 95%, for any number of looks at this pair alone
    p_sequential: float  # Holm, for any number of looks; it decides
    outcome: Outcome
    more_participants: int | None  # until the planned size
    text: str


class Verdict(TypedDict):
    headline: str
    details: list[str]
    winner: str | None
    challenger: Literal["better", "no_worse", "worse"] | None
    provisional: bool


class Standing(Estimate):
    name: str
    rank: int | None


class Decision(TypedDict):
    """What the labels of known sampling say at one look."""

    labels: int
    participants: int
    done: int  # of the participants; each fills a place in the planned size
    answered: bool  # whether a study that stops by itself knows its answer
    models: list[Standing]
    comparisons: list[Comparison]
    verdict: Verdict


class Conclusion(Decision):
    at: str
    reason: Literal["size", "answered", "closed"]


class Amendment(TypedDict):
    at: str
    kind: Literal["excluded", "admitted", "withdrew"]
    participants: int


class SinceConclusion(Decision):
    """The conclusion's rule, applied to the labels that count today."""

    amendments: list[Amendment]


class PostHoc(ChiSquared):
    a: str
    b: str
    p_adjusted: float | None  # Benjamini-Hochberg


class PaperTests(TypedDict):
    precision: ChiSquared
    exposure: ChiSquared
    pairwise: list[PostHoc]


class Slice(TypedDict):
    label: str
    models: dict[str, Counts]


class Breakdowns(TypedDict):
    rank: list[Slice]  # the pair's rank in the model's list
    genre: list[Slice]  # of the chosen movie
    popularity: list[Slice]  # of the candidate
    chosen_popularity: list[Slice]  # of the chosen movie


class Moment(TypedDict):
    time: str
    labels: int
    precision: dict[str, float | None]


class PairOverlap(TypedDict):
    a: str
    b: str
    pairs: int
    share: float | None  # of the pairs that either proposes


class Overlap(TypedDict):
    pairs: int
    shared: float | None  # proposed by more than one model
    by_model: dict[str, float | None]
    pairwise: list[PairOverlap]


class Spread(TypedDict):
    mean: float | None
    sd: float | None
    median: float | None
    min: float | None
    max: float | None


class Choice(TypedDict):
    tasks: int
    share: float | None


class Activity(TypedDict):
    tasks: int
    pairs: int
    chosen_movies: int
    movies: int  # chosen or candidate
    data_points: int  # answers, counted once for each model that proposed the pair
    mean_depth: float | None
    finished_share: float | None
    tasks_per_participant: Spread
    answers_per_participant: Spread
    data_points_per_participant: Spread
    answer_counts: list[int]  # one per participant, most first
    seconds_per_task: Spread
    chosen_via: dict[str, Choice]
    last_answer_at: str | None


class Player(TypedDict):
    participant: str
    movie: MovieName
    answers: int


class Playing(TypedDict):
    count: int
    latest: list[Player]


class Reason(TypedDict):
    reason: str
    participants: int


class Excluded(TypedDict):
    participants: int
    labels: int
    reasons: list[Reason]


class Share(TypedDict):
    participants: int
    labels: int


class SetAside(Share):
    tasks: int


class Unproposed(Counts):
    pairs: int
    labels: int


class Statement(TypedDict):
    question: str
    counts: list[int]  # of answers 1 to 5
    mean: float


class Survey(TypedDict):
    respondents: int
    statements: list[Statement]
    comments: int
    latest_comments: list[str]  # always empty: a comment may name someone


class Assist(TypedDict):
    name: str
    predicted: float | None  # the share of the answers whose pair it predicts
    strength: float  # the slope of people's answers on its predictions


class MachineResult(TypedDict):
    """Model-labelled, and no part of the verdict."""

    name: str
    pairs: int
    movies: int
    precision: dict[str, float | None]  # of each model, in the machine's eyes
    compared: int  # people's answers, skips aside, on pairs that it judged
    agreement: float | None  # the share of those that it matches
    people_agreement: float | None  # the chance that two people match on a pair


class Withheld(TypedDict):
    by_rank: list[Counts]
    precision_at: list[AtDepth]


class Report(TypedDict):
    study: About
    labels: int
    participants: int
    plan: Plan
    population: str
    methods: str  # a paragraph for a paper
    at: int | None  # set where the figures are for the first so many of each list
    assist: Assist | None
    machines: list[MachineResult]
    verdict: Verdict  # like `comparisons` and each rank, the conclusion's once there is one
    deciding: Decision
    conclusion: Conclusion | None
    since_conclusion: SinceConclusion | None
    models: list[ModelResult]  # highest precision first
    overall: Rates  # each answer once
    comparisons: list[Comparison]
    agreement: Agreement
    tests: PaperTests
    overlap: Overlap | None
    activity: Activity
    breakdowns: Breakdowns
    timeline: list[Moment]
    disputed: list[JudgedPair]
    survey: Survey | None
    playing: Playing
    excluded: Excluded
    withdrawn: int
    set_aside: SetAside
    late: Share  # given after the conclusion
    repeats: Share
    imported: Share
    unknown_sampling: Share
    unproposed: Unproposed


class Context(TypedDict):
    """What a report needs besides the labels. An export keeps it in study.json."""

    study: About
    plan: Plan
    # Whoever has not answered since then, in milliseconds, has gone.
    gone_before: int
    conclusion: Conclusion | None
    amendments: list[Amendment]
    withdrawn: int
    overlap: Overlap | None
    genres: Groups
    popularity: Groups
    machines: list[MachineResult]
    # By model, which fields its build really had.
    bases: dict[str, str]
    # By model, the figures that need ranks, where an export may not hold those.
    withheld: dict[str, Withheld]
