"""What evaluation and training report, ready for JSON. What cannot be computed is None."""

from typing import TypedDict

from labelling.labels.matching import Unmatched

Interval = list[float] | None


class ModelFigures(TypedDict):
    name: str
    built_at: str
    cross_validated: bool
    auc: float | None
    auc_ci: Interval
    # The share of the pairs to which the model gives a score.
    scored_share: float | None
    # The least and the greatest, however the unjudged pairs of its lists turn out.
    precision_bounds: Interval
    ndcg_bounds: Interval
    # On the judged pairs alone, which differ from model to model.
    precision: float | None
    precision_ci: Interval
    ndcg: float | None
    ndcg_ci: Interval
    judged_share: float | None
    judged_share_ci: Interval
    judged_in_lists: int
    movies_with_list: int
    note: str


class Comparison(TypedDict):
    """Model `a`'s AUC less model `b`'s."""

    a: str
    b: str
    difference: float
    difference_ci: Interval
    corrected_ci: Interval
    winner: str | None


class PrecisionComparison(TypedDict):
    """Model `a`'s precision less model `b`'s, on the movies for which both have a list."""

    a: str
    b: str
    movies: int
    difference_bounds: list[float]
    corrected_ci: Interval
    winner: str | None


class Evaluation(TypedDict):
    source: str
    simulated: bool
    sample: bool
    pairs: int
    similar: int
    movies: int
    undecided: int
    duplicates: int
    self_pairs: int
    unmatched_rows: int
    unmatched: list[Unmatched]
    models: list[ModelFigures]
    comparisons: list[Comparison]
    precision_comparisons: list[PrecisionComparison]
    labels_digest: str


class Training(TypedDict):
    """Kept in the build's inputs."""

    source: str
    pairs: int
    # Cross-validated with the build's own folds, then with each of several others.
    auc: float | None
    auc_ci: Interval
    auc_by_seed: list[float]
    tfidf_auc: float | None
    lead: float
    lead_ci: Interval
    # Log odds per standard deviation.
    signals: dict[str, float]
    # None for a field that is the same for every pair.
    field_weights: dict[str, float | None]
    paper_weights: dict[str, float]
    reweighted_auc: float | None
    notes: list[str]
