"""A machine judge's own ranking, and how it agrees with people. Neither decides anything."""

import numpy as np

from labelling.analysis.predictions import Predictions
from labelling.analysis.report.shapes import MachineResult
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, ratio


def machine_result(name: str, predictions: Predictions, scored: Scored) -> MachineResult:
    means = predictions.means(np.unique(predictions.movie))
    # Models are compared on the same movies.
    means = means[~np.isnan(means).any(axis=1)]
    pairs = scored.pairs
    said = predictions.of(pairs.movie, pairs.candidate)
    yes, no = pairs.counts[:, SIMILAR], pairs.counts[:, NOT_SIMILAR]
    compared = int((yes + no)[~np.isnan(said)].sum())
    return {
        "name": name,
        "pairs": len(predictions),
        "movies": len(means),
        "precision": {
            model: ratio(total, len(means))
            for model, total in zip(scored.table.models, means.sum(axis=0), strict=True)
        },
        "compared": compared,
        "agreement": ratio(yes[said >= 0.5].sum() + no[said < 0.5].sum(), compared),
        "people_agreement": ratio(
            (yes * (yes - 1) + no * (no - 1)).sum(), ((yes + no) * (yes + no - 1)).sum()
        ),
    }
